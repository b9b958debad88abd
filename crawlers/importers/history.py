"""What is already known of a file's keys: from the warehouse, and from imports not yet loaded."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from psycopg2.extensions import cursor

from crawlers.importers.blocks import Chunk
from storage.compaction import COMPACTED
from storage.connections import select, transaction
from storage.landing import LandingZone
from storage.records import ROW_NUMBER_LENGTH
from storage.settings import Settings

# The field that, with the platform, is the key of each kind of record. Counters add their day.
ID_FIELDS = {
    "import.comments": "comment_id",
    "import.danmaku": "danmaku_id",
    "import.videos": "video_id",
    "import.counters": "video_id",
}
# What a page still holds once an erased person's rows are out of it.
_POST_KINDS = {"Comment": "import.comments", "Danmaku": "import.danmaku"}

# A record, cut down to hashes and numbers so that millions fit in memory. NaN is no value.
_MARK = np.dtype(
    [
        *((name, np.int64) for name in ("key", "video", "sheet", "text")),
        *((name, np.float32) for name in ("like_count", "reply_count")),
        ("observed_at", np.float64),
        *((name, np.bool_) for name in ("is_undated", "is_counted")),
    ]
)
Marks = NDArray[np.void]
NO_MARKS: Marks = np.empty(0, _MARK)

_SELECTED = {
    "import.comments": "video_id, comment_id, text, like_count, reply_count",
    "import.danmaku": "video_id, danmaku_id, text",
    "import.videos": "video_id",
    "import.counters": "video_id, coalesce(snapshot_date, night)::text as snapshot_date",
}


class StandIn(NamedTuple):
    """An imported file that named no video."""

    folder: str
    row_count: int


def marks_of(chunk: Chunk) -> Marks:
    ids, days = chunk.columns[ID_FIELDS[chunk.kind]], chunk.column("snapshot_date")
    kinds = [chunk.kind] * len(ids)
    marks = np.zeros(len(ids), _MARK)
    marks["key"] = list(map(hash, zip(kinds, chunk.columns["platform"], ids, days, strict=True)))
    marks["video"] = list(map(hash, chunk.columns["video_id"]))
    marks["sheet"], marks["is_counted"] = hash(chunk.sheet), chunk.is_counted
    if min(map(len, ids)) <= ROW_NUMBER_LENGTH:
        marks["text"] = [
            hash(text) if len(own_id) <= ROW_NUMBER_LENGTH else 0
            for own_id, text in zip(ids, chunk.column("text"), strict=True)
        ]
    for name in ("like_count", "reply_count", "observed_at"):
        marks[name] = np.array(chunk.columns.get(name), np.float64)
    return marks


class History:
    """Make one for a series of imports, and tell it of each batch that they land."""

    def __init__(self, settings: Settings, zone: LandingZone) -> None:
        self._settings = settings
        self._zone = zone
        self.batch_of_digest: dict[str, int] = {}
        # The files that named no video, by the video that each was given.
        self.stand_ins: dict[str, list[StandIn]] = {}
        self.video_of_hash: dict[int, str] = {}
        self._undated_batch_ids: list[int] = []
        self._unread_batch_ids: list[int] = []
        self._unloaded: list[Marks] = []
        loaded = {
            row.batch_id
            for row in select(settings, "select batch_id from raw.batches where record_count >= 0")
        }
        batches = [batch for batch in zone.batches() if batch.is_sealed and not batch.is_undone]
        self._loaded_batch_ids = [batch.batch_id for batch in batches if batch.batch_id in loaded]
        for batch in batches:
            if batch.kind == "import":
                self.add(batch.batch_id, is_loaded=batch.batch_id in loaded)

    def add(self, batch_id: int, *, is_loaded: bool) -> None:
        first_page = self._zone.database.pages.find_one({"batch_id": batch_id}, ["context"]) or {}
        context = first_page.get("context", {})
        self.batch_of_digest[context.get("digest")] = batch_id
        if stand_in := context.get("stand_in"):
            name, *file = stand_in
            self.stand_ins.setdefault(name, []).append(StandIn(*file))
        if context.get("is_undated"):
            self._undated_batch_ids.append(batch_id)
        if not is_loaded:
            self._unread_batch_ids.append(batch_id)

    def earlier(self, chunks: Iterable[Chunk], own: Marks) -> Marks:
        """Earlier observations of the chunks' keys, in the order of their arrival."""
        found = list(self._loaded(chunks)) if self._loaded_batch_ids else []
        self._unloaded += self._read_unloaded()
        keys = np.sort(own["key"])
        for marks in self._unloaded if len(keys) else ():
            nearest = keys.take(keys.searchsorted(marks["key"]), mode="clip")
            found.append(marks[nearest == marks["key"]])
        return np.concatenate([NO_MARKS, *found])

    def _read_unloaded(self) -> Iterator[Marks]:
        while self._unread_batch_ids:
            batch_id = self._unread_batch_ids.pop(0)
            for page in self._zone.pages(batch_id):
                if page.kind in ID_FIELDS:
                    yield self._marks(Chunk(page.kind, page.body), batch_id)
                elif page.kind == COMPACTED:
                    for name in page.body.keys() & _POST_KINDS.keys():
                        yield self._marks(Chunk(_POST_KINDS[name], page.body[name]), batch_id)

    def _marks(self, chunk: Chunk, batch_ids: int | list[int]) -> Marks:
        self.video_of_hash |= {hash(video): video for video in set(chunk.columns["video_id"])}
        marks = marks_of(chunk)
        marks["is_undated"] = np.isin(batch_ids, self._undated_batch_ids)
        return marks

    def _loaded(self, chunks: Iterable[Chunk]) -> Iterator[Marks]:
        with transaction(self._settings) as named:
            work = cursor(named.connection)  # Plain tuples are faster.
            for chunk in chunks:
                id_field = ID_FIELDS[chunk.kind]
                work.execute(
                    f"""
                    select {_SELECTED[chunk.kind]}, batch_id, platform,
                        date_part('epoch', observed_at) as observed_at
                    from raw.{chunk.kind.removeprefix("import.")}
                    inner join raw.batches using (batch_id)
                    where {id_field} = any(%s) and batch_id = any(%s)
                    order by batch_id, position
                    """,
                    [list(set(chunk.columns[id_field])), self._loaded_batch_ids],
                )
                if rows := work.fetchall():
                    names = [column.name for column in work.description or ()]
                    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
                    yield self._marks(Chunk(chunk.kind, columns), columns["batch_id"])
