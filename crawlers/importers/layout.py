"""Works out what a table holds, and which column holds each field."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from crawlers.counts import parse_count
from crawlers.importers.options import ImportOptions, Kind
from crawlers.importers.values import parse_flag, parse_seconds, tidy
from crawlers.importers.vocabulary import PATTERNS, RANKS, TELLTALES
from storage.errors import ReelpulseError
from storage.tables import column_key
from storage.tables.texts import DANMAKU_TEXT_NAMES

_UNIT = re.compile(r"[(（\[].*")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[AP]M)?", re.IGNORECASE)
# Names that stand for a text in one file and for a count, or a time of two kinds, in another.
_TEXT_OR_COUNT = {"comment", "comments", "评论", "弹幕", "danmaku", "replies", "reply", "回复"}
_OFFSET_OR_DATE = {"time", "时间", "弹幕时间"}
# These may as well lead to the comment or to its author.
_LINKS = {"url", "link", "链接", "网址"}
_VIDEO_LINK = re.compile(r"/(video|note|shorts|v|w)/|watch|modal_id=|youtu\.be/|v\.douyin|b23\.tv")
_EXAMPLE_COUNT = 300

LONGEST_VIDEO_SECONDS = 10 * 3600


class UnknownTableError(ReelpulseError):
    """The table holds no comments, danmaku or videos that can be recognised."""


@dataclass(eq=False)
class Column:
    position: int
    name: str
    # The cells of the first rows.
    cells: Sequence[str]

    def __post_init__(self) -> None:
        self.key = column_key(self.name)
        self.key_without_unit = column_key(_UNIT.sub("", self.name))
        self.examples = list(islice(filter(tidy, filter(None, self.cells)), _EXAMPLE_COUNT))

    def mostly(self, parse: Callable[[str], object]) -> bool:
        """Whether the parser reads most of the examples."""
        read_count = 0
        for example in self.examples:
            with suppress(ValueError):
                parse(example)
                read_count += 1
        return read_count * 10 >= len(self.examples) * 9


@dataclass
class Layout:
    kind: Kind
    fields: dict[str, Column]
    columns: list[Column]

    def key(self, field: str) -> str | None:
        return self.fields[field].key if field in self.fields else None


def find_layout(columns: list[Column], title: str, options: ImportOptions) -> Layout:
    """`title` is the name of the sheet or file, which may say that it holds danmaku."""
    kind = options.kind or _kind_of(columns, title, options)
    fields = _chosen_fields(kind, columns, options)
    for field in RANKS[kind]:
        # A video's address may be its id as well.
        taken = [column for name, column in fields.items() if (name, field) != ("video_id", "url")]
        free = [column for column in columns if column not in taken]
        if field not in options.columns and (column := _best_column(kind, field, free)):
            fields[field] = column
    layout = Layout(kind, fields, columns)
    # A row's number is its id only where replies refer to it.
    is_numbered = layout.key("comment_id") == "序号" and "comment_id" not in options.columns
    if is_numbered and "parent_comment_id" not in fields:
        del fields["comment_id"]
    _require_essentials(layout, options)
    return layout


def _kind_of(columns: list[Column], title: str, options: ImportOptions) -> Kind:
    keys = {key for column in columns for key in (column.key, column.key_without_unit)}
    keys |= {column_key(field) for field, name in options.columns.items() if name}
    texts = _candidates(Kind.COMMENTS, "text", columns)
    if keys & TELLTALES[Kind.COMMENTS]:
        if both := [column for column in columns if column.key in DANMAKU_TEXT_NAMES.split()]:
            raise ReelpulseError(
                f"it has {both[0].name!r} beside columns of comments: "
                "import it once with --kind comments and once with --kind danmaku."
            )
        return Kind.COMMENTS
    names = " ".join([title, *(column.key for column in texts)]).lower()
    is_named_danmaku = re.search("弹幕|danm[au]", names) and not re.search("评论|comment", title)
    if keys & TELLTALES[Kind.DANMAKU] or (texts and is_named_danmaku):
        return Kind.DANMAKU
    if "text" in keys or (texts and not keys & TELLTALES[Kind.VIDEOS]):
        return Kind.COMMENTS
    # A video's figures, repeated beside each of its comments.
    if any(column.key in _TEXT_OR_COUNT and column.examples for column in texts):
        return Kind.COMMENTS
    return Kind.VIDEOS


def _chosen_fields(kind: Kind, columns: list[Column], options: ImportOptions) -> dict[str, Column]:
    fields = {}
    for field, name in options.columns.items():
        if name and field in RANKS[kind]:
            named = [column for column in columns if column.name == name]
            named += [column for column in columns if column.key == column_key(name) != ""]
            named += [column for column in columns if str(column.position + 1) == name]
            if not named:
                raise UnknownTableError(
                    f"no column is named {name!r} (there are {_listed(columns)}): "
                    f"correct --column {field}."
                )
            fields[field] = named[0]
    return fields


def _candidates(kind: Kind, field: str, columns: list[Column]) -> list[Column]:
    """The columns with the best name for a field. An empty one counts only if all are empty."""
    ranked = [
        ((not column.examples, rank), column)
        for column in columns
        if (rank := _rank(kind, field, column)) is not None and _suits(kind, field, column)
    ]
    best = min((rank for rank, _ in ranked), default=None)
    return [column for rank, column in ranked if rank == best]


def _rank(kind: Kind, field: str, column: Column) -> int | None:
    ranks = RANKS[kind][field]
    rank = ranks.get(column.key, ranks.get(column.key_without_unit))
    if (
        rank is None
        and field in PATTERNS
        and re.fullmatch(PATTERNS[field], column.key_without_unit)
    ):
        return len(ranks)
    return rank


def _suits(kind: Kind, field: str, column: Column) -> bool:
    if field == "time_of_day":
        return bool(column.examples) and all(map(_TIME_OF_DAY.fullmatch, column.examples))
    if not column.examples:
        return field != "reply_text"
    if column.key in _TEXT_OR_COUNT:
        if column.mostly(parse_count):
            return field.endswith("_count")
        # youtube-comment-downloader's `reply` says whether the row is one.
        is_other = column.mostly(parse_flag) or column.examples[0].startswith(("[{", "[]"))
        return field.endswith("text") and not is_other
    if column.key in _OFFSET_OR_DATE and field == "offset_ms":
        return column.mostly(_require_offset)
    if column.key in _LINKS and field == "video_id" and kind is not Kind.VIDEOS:
        return all(map(_VIDEO_LINK.search, column.examples))
    # An object that was saved into a cell may hold anything, such as the names of those mentioned.
    return not all(example.startswith(('{"', "{'")) for example in column.examples)


def _require_offset(text: str) -> None:
    if (parse_seconds(text) or 0) > LONGEST_VIDEO_SECONDS:
        raise ValueError(text)


def _best_column(kind: Kind, field: str, columns: list[Column]) -> Column | None:
    candidates = _candidates(kind, field, columns)
    if not candidates:
        return None
    first = candidates[0]
    rival = next((column for column in candidates if column.cells != first.cells), None)
    # Any of a person's ids or names serves to tell people apart.
    if rival is None or field.startswith(("author_", "creator_")):
        return first
    flags = (
        f"--column {field}={column.name if first.key != rival.key else column.position + 1}"
        for column in (first, rival)
    )
    raise ReelpulseError(
        f"either of the columns {first.name!r} and {rival.name!r} could be {field}: "
        f"add {' or '.join(flags)}."
    )


def _require_essentials(layout: Layout, options: ImportOptions) -> None:
    fields = layout.fields.keys()
    if layout.kind is not Kind.VIDEOS:
        is_known = "text" in fields
    else:
        facts = {field for field in fields if field.endswith(("_count", "title", "score"))}
        is_named = layout.key("video_id") in {"videoid", "bvid", "awemeid"} and len(fields) > 2
        is_history = "snapshot_date" in fields and facts - {"like_count"}
        is_known = bool(
            is_named or is_history or (facts and ("video_id" in fields or options.video))
        )
    if any(column.key == "dynamicid" for column in layout.columns) and not options.kind:
        raise UnknownTableError("it holds creators' posts: to take them too, add --kind comments.")
    if not is_known:
        raise UnknownTableError(
            f"no column is known to hold the text (there are {_listed(layout.columns)}): "
            "name it with --column text=NAME (for a table of videos, --column video_id=NAME), "
            "or add a header if there is none."
        )


def _listed(columns: list[Column]) -> str:
    return ", ".join(repr(column.name[:30]) for column in columns[:15]) or "none"
