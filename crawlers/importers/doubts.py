"""Asks about a column whose name fits a field, but whose cells may mean something else."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from crawlers.importers.blocks import Block
from crawlers.importers.layout import Column, Layout
from crawlers.importers.options import ImportOptions, Kind
from crawlers.importers.values import looks_rounded, tidy
from crawlers.importers.vocabulary import RANKS
from storage.errors import ReelpulseError
from storage.records import ROW_NUMBER_LENGTH

_ID_FIELDS = ("comment_id", "danmaku_id")
_PEOPLE_OR_POSTS = {"id", "编号"}
_BARE_IDS = {*_PEOPLE_OR_POSTS, "cid"}
_BARE_DATES = {"date", "day", "日期"}
# An export may have a few comments twice, before and after an edit.
_USUAL_EDIT_COUNT = 3


def reject_double_meanings(layout: Layout, options: ImportOptions) -> None:
    """Judge by the table's first rows."""
    for field, column in layout.fields.items():
        if field not in options.columns and (doubt := _doubt(layout, field, column)):
            raise _question(column, doubt)


def rejecting_viewers_ids(
    blocks: Iterator[Block], layout: Layout, options: ImportOptions
) -> Iterator[Block]:
    """Pass a table's blocks on, and raise at its end if a column such as "ID" names two posts.

    One such id is enough, since most viewers write once, and the two rows may be far apart.
    """
    field = next((name for name in _ID_FIELDS if name in layout.fields), None)
    if field is None or field in options.columns or not _may_name_viewers(layout, field):
        yield from blocks
        return
    ids = layout.fields[field]
    # Hashes, so that millions fit in memory.
    names, posts = array("q"), array("q")
    for block in blocks:
        for post in _rows(layout, block.cells, ids, "video_id", "text", "posted_at", "sent_at"):
            own_id, video, *_ = post
            # Each video may count its rows from 1.
            names.append(hash((own_id, video if len(own_id) <= ROW_NUMBER_LENGTH else "")))
            posts.append(hash(post))
        yield block
    if len(np.unique(posts)) > len(np.unique(names)):
        raise _question(ids, _doubt_of_id(field, ids))


def _question(column: Column, doubt: str) -> ReelpulseError:
    return ReelpulseError(f"the column {column.name!r} {doubt}.")


def _doubt(layout: Layout, field: str, column: Column) -> str | None:
    own_flag = f"--column {field}={column.name}"
    if field in _ID_FIELDS and _names_something_else(layout, column):
        return _doubt_of_id(field, column)
    if field in {"posted_at", "like_count"} and _follows_the_views(layout, column):
        return (
            f"could be the comment's or its video's: add {own_flag}, "
            f"or leave it out with --column {field}="
        )
    has_no_publication = "title" in layout.fields and "published_at" not in layout.fields
    if field == "snapshot_date" and column.key in _BARE_DATES and has_no_publication:
        return (
            "could be the day of the counts or of publication: "
            f"add {own_flag} or --column published_at={column.name}"
        )
    return None


def _doubt_of_id(field: str, ids: Column) -> str:
    return (
        f"could name the {field.removesuffix('_id')}, its author or its video: "
        f"add --column {field}={ids.name}, --column author_id={ids.name} "
        f"or --column video_id={ids.name}, or leave it out with --column {field}="
    )


def _is_bare(layout: Layout, ids: Column) -> bool:
    """Whether neither its name nor the columns beside it say what an id is of."""
    is_export = layout.fields.keys() & {"parent_comment_id", "observed_at"}
    return ids.key in _BARE_IDS and not is_export


def _may_name_viewers(layout: Layout, field: str) -> bool:
    ids = layout.fields[field]
    return (
        _is_bare(layout, ids)
        and ids.key in _PEOPLE_OR_POSTS
        and "author_id" not in layout.fields
        and not _are_rounded(ids)
    )


def _are_rounded(ids: Column) -> bool:
    """Such rows are refused, with a reason of their own."""
    return bool(ids.examples) and looks_rounded(ids.examples)


def _names_something_else(layout: Layout, ids: Column) -> bool:
    """Whether the ids look like nicknames, or are shared by many different texts."""
    if _are_rounded(ids):
        return False
    is_bare = _is_bare(layout, ids)
    if is_bare and _are_nicknames(ids.examples):
        return True
    first_cells = [column.cells for column in layout.columns]
    comments = set(_rows(layout, first_cells, ids, "video_id", "text"))
    lost_count = len(comments) - len({row[:2] for row in comments})
    return lost_count > max(len(comments) / 10, 0 if is_bare else _USUAL_EDIT_COUNT)


def _rows(
    layout: Layout, cells: Sequence[Sequence[str]], ids: Column, *fields: str
) -> Iterator[tuple[str, ...]]:
    """Each id with its row's fields. For a field that the table lacks, the id stands in."""
    columns = [ids, *(layout.fields.get(field, ids) for field in fields)]
    rows = zip(*(cells[column.position] for column in columns), strict=True)
    return (row for row in rows if tidy(row[0]))


def _are_nicknames(examples: list[str]) -> bool:
    """A machine's ids are ASCII, and have digits or else one length."""
    if not all(map(str.isascii, map(tidy, examples))):
        return True
    words = [word for word in examples if len(word) > 2 and not any(map(str.isdigit, word))]
    return len(words) * 3 > len(examples) and len(set(map(len, words))) > 1


def _follows_the_views(layout: Layout, column: Column) -> bool:
    """Whether a comment's column changes only with its video's view count."""
    view_names = RANKS[Kind.VIDEOS]["view_count"]
    views = next((other for other in layout.columns if other.key in view_names), None)
    is_named = "评论" in column.key or "comment" in column.key
    if layout.kind is not Kind.COMMENTS or not views or is_named or not column.examples:
        return False
    pairs = set(zip(views.cells, column.cells, strict=True))
    return len(pairs) == len(set(views.cells)) < len(views.cells)
