"""Reads a page's rows, and makes the compacted page that holds nothing but rows.

Its body has, for each type of row, a list of values for each field, with times as Unix seconds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime
from typing import Any, get_args

from storage.landing import Page
from storage.records import Comment, Danmaku, Record, Refusal, Video

Row = Record | Refusal
Parser = Callable[[Page], Iterable[Row]]
Columns = dict[str, list[Any]]

COMPACTED = "compacted"
IMPORTED = "import."
QUARANTINED_CHARACTERS = 2_000

_ROW_TYPES: dict[str, type[Row]] = {kind.__name__: kind for kind in get_args(Row)}
_LARGEST_INTEGER = 2**63 - 1


def rows_of(page: Page, parse: Parser, check: Callable[[Row], Row] | None = None) -> Iterator[Row]:
    """A page's rows. If parsing or checking them fails, the last is a refusal that says why."""
    try:
        rows = _compacted_rows(page) if page.kind == COMPACTED else parse(page)
        yield from map(check, rows) if check else rows
    except Exception as error:  # The page stays landed, so a parser fix and a replay read it.
        reason = f"The parser of {page.kind} failed: {error!r}"
        yield Refusal(reason=reason[:QUARANTINED_CHARACTERS], content=page.source)


def rows_in(row_type: type[Row], columns: Columns) -> Iterator[Row]:
    names = list(columns)
    for values in zip(*(_restored(name, columns[name]) for name in names), strict=True):
        yield row_type(**dict(zip(names, values, strict=True)))


def compacted(page: Page, rows: Iterable[Row]) -> Page:
    """The page with these rows in place of its payload."""
    by_type = defaultdict(list)
    for row in rows:
        by_type[type(row)].append(row)
    return Page(
        kind=COMPACTED,
        source=page.source,
        fetched_at=page.fetched_at,
        body={kind.__name__: _columns(same) for kind, same in by_type.items()},
        # An import's context describes its file. A crawl's served only the parser.
        context=page.context if page.kind.startswith((IMPORTED, COMPACTED)) else {},
    )


def without(rows: Iterable[Row], is_unwanted: Callable[[Row], bool]) -> list[Row]:
    """The other rows. Of unwanted ones it remains only that a video was seen, or a row refused."""
    kept: list[Row] = []
    sightings: dict[tuple[str, str], Video] = {}
    for row in rows:
        if not is_unwanted(row):
            kept.append(row)
        elif isinstance(row, Refusal):
            kept.append(Refusal(reason=row.reason))
        else:
            sightings[row.platform, row.video_id] = Video(
                platform=row.platform, video_id=row.video_id, observed_at=row.observed_at
            )
    return [*kept, *sightings.values()]


def has_words(row: Row) -> bool:
    """Whether a viewer may have written part of it."""
    return isinstance(row, Comment | Danmaku) or (isinstance(row, Refusal) and bool(row.content))


def _compacted_rows(page: Page) -> Iterator[Row]:
    for name, columns in page.body.items():
        yield from rows_in(_ROW_TYPES[name], columns)


def _columns(rows: list[Row]) -> Columns:
    columns = {
        name: [_stored(getattr(row, name)) for row in rows] for name in rows[0].__struct_fields__
    }
    return {name: values for name, values in columns.items() if values.count(None) < len(values)}


def _stored(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.timestamp()
    if isinstance(value, date):
        return value.isoformat()
    # MongoDB takes no larger number, and the loader refuses it either way.
    return min(value, _LARGEST_INTEGER) if type(value) is int else value


def _restored(name: str, stored: list[Any]) -> Iterable[Any]:
    if name.endswith("_at"):
        moments = {value: datetime.fromtimestamp(value, UTC) for value in set(stored) if value}
        return map(moments.get, stored)
    if name.endswith("_date"):
        return (value and date.fromisoformat(value) for value in stored)
    return stored
