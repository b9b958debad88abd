"""Asks about a column whose name fits a field, but whose cells may mean something else."""

from collections.abc import Iterator

from crawlers.importers.layout import Column, Layout
from crawlers.importers.options import ImportOptions, Kind
from crawlers.importers.values import looks_rounded, tidy
from crawlers.importers.vocabulary import RANKS
from storage.errors import ReelpulseError
from storage.records import ROW_NUMBER_LENGTH

_PEOPLE_OR_POSTS = {"id", "编号"}
_BARE_IDS = {*_PEOPLE_OR_POSTS, "cid"}
_BARE_DATES = {"date", "day", "日期"}
# An export may have a few comments twice, before and after an edit.
_USUAL_EDIT_COUNT = 3


def reject_double_meanings(layout: Layout, options: ImportOptions) -> None:
    for field, column in layout.fields.items():
        if field not in options.columns and (doubt := _doubt(layout, field, column)):
            raise ReelpulseError(f"the column {column.name!r} {doubt}.")


def _doubt(layout: Layout, field: str, column: Column) -> str | None:
    own_flag = f"--column {field}={column.name}"
    if field in {"comment_id", "danmaku_id"} and _names_something_else(layout, column):
        return (
            f"could name the {field.removesuffix('_id')}, its author or its video: add {own_flag}, "
            f"--column author_id={column.name} or --column video_id={column.name}, "
            f"or leave it out with --column {field}="
        )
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


def _names_something_else(layout: Layout, ids: Column) -> bool:
    """Whether the ids look like nicknames, or are shared by many different texts."""
    if looks_rounded(ids.examples):  # Those rows get a reason of their own.
        return False
    is_bare = ids.key in _BARE_IDS and not layout.fields.keys() & {
        "parent_comment_id",
        "observed_at",
    }
    if is_bare and _are_nicknames(ids.examples):
        return True
    may_be_people = ids.key in _PEOPLE_OR_POSTS and "author_id" not in layout.fields
    if is_bare and may_be_people and _names_two_posts(layout, ids):
        return True
    rows = _rows(layout, ids, "video_id", "text")
    comments = {row for row in rows if tidy(row[0])}
    lost_count = len(comments) - len({row[:2] for row in comments})
    return lost_count > max(len(comments) / 10, 0 if is_bare else _USUAL_EDIT_COUNT)


def _names_two_posts(layout: Layout, ids: Column) -> bool:
    """One is enough, since most viewers write once. Each video may count its rows from 1."""
    posts = {
        (own, video if len(own) <= ROW_NUMBER_LENGTH else "", video, *rest)
        for own, video, *rest in _rows(layout, ids, "video_id", "text", "posted_at", "sent_at")
        if tidy(own)
    }
    return len(posts) > len({post[:2] for post in posts})


def _rows(layout: Layout, ids: Column, *fields: str) -> Iterator[tuple[str, ...]]:
    """Each id with its cells. For a field that the table lacks, the id stands in."""
    return zip(ids.cells, *(layout.fields.get(field, ids).cells for field in fields), strict=True)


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
