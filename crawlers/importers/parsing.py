"""Turns an import's landed pages into records.

A page's body has a list of values for each field, with times as Unix seconds.
"""

from collections.abc import Iterator

from storage.compaction import rows_in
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
    return rows_in(RECORD_TYPES[page.kind], page.body)
