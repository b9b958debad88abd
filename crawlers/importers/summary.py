"""What an import did, for the user."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from crawlers.importers.blocks import Fault
from crawlers.importers.layout import Layout
from crawlers.importers.platforms import VideoKey
from storage.masking import storable

_LISTED = 10


@dataclass
class Refused:
    """The rows that were refused for one reason."""

    count: int = 0
    first_numbers: list[int] = field(default_factory=list)
    example: str | None = None


@dataclass
class Summary:
    path: Path
    # None if nothing was landed.
    batch_id: int | None = None
    read_count: int = 0
    new_count: int = 0
    repeated_count: int = 0
    # Repeated ids that have another text.
    edited_count: int = 0
    # By what the numbers count, such as "line", and by reason.
    refused: dict[tuple[str, str], Refused] = field(default_factory=dict)
    # Each table's sheet and layout.
    layouts: list[tuple[str | None, Layout]] = field(default_factory=list)
    videos: set[tuple[str, str]] = field(default_factory=set)
    # The video that rows were put under because the file names none.
    stand_in: VideoKey | None = None
    # Set for a clip or a poster, which has no tables.
    media_kind: str | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return storable(str(self.path))

    @property
    def kept_count(self) -> int:
        return self.new_count + self.repeated_count

    @property
    def refused_count(self) -> int:
        return sum(rows.count for rows in self.refused.values())

    def refuse(self, unit: str, number: int, fault: Fault) -> None:
        rows = self.refused.setdefault((unit, fault.reason), Refused(example=fault.value))
        rows.count += 1
        if rows.count <= _LISTED:
            rows.first_numbers.append(number)

    def refusal_lines(self) -> Iterator[str]:
        for (unit, reason), rows in self.refused.items():
            numbers = ", ".join(map(str, rows.first_numbers))
            more = f" and {rows.count - _LISTED:,} more" if rows.count > _LISTED else ""
            example = f", as in {rows.example[:40]!r}" if rows.example else ""
            yield f"{unit} {numbers}{more}: {reason}{example}"

    def lines(self) -> Iterator[str]:
        yield (
            f"{self.name}: {self.read_count:,} read, {self.new_count:,} new, "
            f"{self.repeated_count:,} repeated, {self.refused_count:,} refused"
        )
        if self.videos:
            yield f"  {self._contents()}"
        unread = {
            column.name[:30]: None
            for _, layout in self.layouts
            for column in layout.columns
            if column.examples and column not in layout.fields.values()
        }
        if names := list(filter(None, unread)):
            more = ", ..." if len(names) > _LISTED else ""
            yield f"  Columns not read: {', '.join(names[:_LISTED])}{more}"
        yield from (f"  Refused {line}." for line in self.refusal_lines())
        yield from (f"  {note}" for note in self.notes)
        if self.refused_count * 2 > self.read_count:
            yield "  Most rows were refused, so a run will hold the batch until you release it."

    def _contents(self) -> str:
        tables = " and ".join(sorted({layout.kind for _, layout in self.layouts}))
        kinds = (self.media_kind or tables).capitalize()
        platforms = ", ".join(sorted({platform for platform, _ in self.videos})[:5])
        if len(self.videos) > 1:
            rest = f" Rows that name none are under {self.stand_in[1]!r}." if self.stand_in else ""
            return f"{kinds}: {len(self.videos):,} videos on {platforms}.{rest}"
        [video] = self.videos
        is_made_up = self.stand_in and self.stand_in[:2] == video
        advice = " The file names no video; --video does." if is_made_up else ""
        return f"{kinds}: video {video[1]!r} on {platforms}.{advice}"
