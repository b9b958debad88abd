"""Reads a table's fields, a block at a time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from crawlers.counts import parse_count
from crawlers.importers import values
from crawlers.importers.blocks import Block
from crawlers.importers.identity import StableIds
from crawlers.importers.layout import Layout
from crawlers.importers.options import ImportOptions
from crawlers.importers.platforms import VideoKey, VideoKeys
from crawlers.importers.times import TimeReader
from storage.masking import AUTHOR_KEY_PATTERN, mask_text
from storage.tables import unguarded

# Twice the longest comment that any of the sites allows.
MAX_TEXT_CHARACTERS = 20_000

_AUTHOR_KEY = re.compile(AUTHOR_KEY_PATTERN)
_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["comment_id", "danmaku_id", "part_id"], values.parse_id),
    **dict.fromkeys(["parent_comment_id", "root_comment_id"], values.parse_parent),
    **dict.fromkeys(["cast_names", "tags", "part_ids"], values.parse_list),
    **dict.fromkeys(["part", "weight"], parse_count),
    "creator_id": values.parse_person,
    "is_creator": values.parse_flag,
    "mode": values.parse_mode,
    "score": values.parse_number,
}


@dataclass
class FileContext:
    """What the tables of one file share."""

    path: Path
    options: ImportOptions
    zone: ZoneInfo
    # From a platform and a user's id to what is stored in its place.
    author_key: Callable[[str, str], str | None]
    # The video of rows that name none, where that is not the file's name.
    stand_in_name: str | None = None
    stable_ids: StableIds = field(default_factory=StableIds)
    # What the user should know, by topic.
    notes: dict[str, str] = field(default_factory=dict)


class FieldReader:
    def __init__(self, layout: Layout, sheet: str | None, context: FileContext) -> None:
        self.layout = layout
        self.context = context
        self.video_keys = VideoKeys(
            context.path, sheet, context.stand_in_name, layout, context.options
        )
        self._time_readers: dict[str, TimeReader] = {}

    def cells(self, block: Block, name: str) -> Sequence[str]:
        column = self.layout.fields.get(name)
        return block.cells[column.position] if column else [""] * len(block.numbers)

    def read(
        self, block: Block, name: str, parser: Callable[[str], Any] | None = None
    ) -> list[Any]:
        """A field's values, by the parser that its name calls for."""
        if name not in self.layout.fields:
            return [None] * len(block.numbers)
        if name.endswith(("_at", "_date")):
            return self._times(block, name)
        usual = parse_count if name.endswith("_count") else _PARSERS.get(name, values.parse_words)
        parser, cells = parser or usual, self.cells(block, name)
        if parser in (values.parse_id, values.parse_person) and values.are_plain_ids(cells):
            return [cell or None for cell in cells]
        return block.parse(name, cells, parser)

    def read_all(self, block: Block, *names: str) -> dict[str, list[Any]]:
        return {name: self.read(block, name) for name in names if name in self.layout.fields}

    def observed(self, block: Block) -> dict[str, list[Any]]:
        if day := self.context.options.as_of:
            start = datetime.combine(day, time(), self.context.zone).timestamp()
            return {"observed_at": [start] * len(block.numbers)}
        return self.read_all(block, "observed_at")

    def videos(self, block: Block) -> list[VideoKey]:
        columns = (self.cells(block, name) for name in ("platform", "video_id", "part_id"))
        keys = block.parse(
            "video_id", list(zip(*columns, strict=True)), lambda row: self.video_keys.key(*row)
        )
        return [key or VideoKey("", "") for key in keys]

    def texts(self, block: Block, name: str) -> list[str]:
        texts = self.cells(block, name)
        if max(map(len, texts)) > MAX_TEXT_CHARACTERS:
            is_short = [len(text) <= MAX_TEXT_CHARACTERS for text in texts]
            block.require(is_short, f"{name} is longer than {MAX_TEXT_CHARACTERS:,} characters")
            texts = [text[:MAX_TEXT_CHARACTERS] for text in texts]
        if self.layout.key(name) == "text" and self.layout.key("platform") == "platform":
            texts = list(map(unguarded, texts))
        return list(map(mask_text, texts))

    def author_keys(self, block: Block, videos: list[VideoKey]) -> list[str | None]:
        """By the author's id, or else by name. A key that Reelpulse exported stays as it is."""
        keys: list[str | None] = [None] * len(videos)
        for name in ("author_key", "author_id", "author_name"):
            if name in self.layout.fields and not all(keys):
                people = self.read(block, name, values.parse_person)
                key_of = self._exported_key if name == "author_key" else self.context.author_key
                keys = [
                    key or (key_of(video.platform, person) if person and person != "0" else None)
                    for key, video, person in zip(keys, videos, people, strict=True)
                ]
        return keys

    def _exported_key(self, platform: str, cell: str) -> str | None:
        return cell if _AUTHOR_KEY.fullmatch(cell) else self.context.author_key(platform, cell)

    def _times(self, block: Block, name: str) -> list[float | None]:
        if name not in self._time_readers:
            order = self.context.options.date_order
            self._time_readers[name] = TimeReader(self.context.zone, order)
        reader, column = self._time_readers[name], self.layout.fields[name].name
        cells = self.cells(block, name)
        if name == "posted_at" and "time_of_day" in self.layout.fields:
            clocks = self.cells(block, "time_of_day")
            cells = [day and f"{day} {clock}" for day, clock in zip(cells, clocks, strict=True)]
        if unix_times := reader.unix_times(cells):
            return unix_times
        reader.settle_order(cells, column)
        times = block.parse(name, cells, reader)
        if reader.relative_example:
            self.context.notes[name] = (
                f"Times such as {reader.relative_example!r} in column {column!r} name no full "
                "date, so those rows have no time."
            )
        return times
