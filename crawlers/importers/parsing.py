"""Turns an import's landed pages into records.

A page's body has a list of values for each field, with times as Unix seconds.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from typing import Any

from storage.landing import Page
from storage.records import Comment, Counters, Danmaku, Record, Refusal, Video

RECORD_TYPES: dict[str, type[Record | Refusal]] = {
    "import.comments": Comment,
    "import.danmaku": Danmaku,
    "import.videos": Video,
    "import.counters": Counters,
    "import.refusals": Refusal,
}


def parse_page(page: Page) -> Iterator[Record | Refusal]:
    record_type = RECORD_TYPES[page.kind]
    columns = {name: _values(name, stored) for name, stored in page.body.items()}
    names = list(columns)
    for row in zip(*columns.values(), strict=True):
        yield record_type(**dict(zip(names, row, strict=True)))


def _values(name: str, stored: list[Any]) -> Iterable[Any]:
    if name.endswith("_at"):
        moments = {value: datetime.fromtimestamp(value, UTC) for value in set(stored) if value}
        return map(moments.get, stored)
    if name.endswith("_date"):
        return map(date.fromisoformat, stored)
    return stored
