"""Parses landed pages into the append-only observations of schema `raw`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import Any

import msgspec
import psycopg2
from psycopg2.extensions import cursor

from storage import ledger
from storage.bulk import array_literal, copy_rows, refresh_statistics
from storage.compaction import QUARANTINED_CHARACTERS, Parser, Row, rows_of
from storage.connections import transaction
from storage.erased import read_erased
from storage.landing import LandingZone, Page
from storage.records import Comment, Counters, Coverage, Danmaku, Media, Refusal, Video
from storage.settings import Settings
from storage.validation import validators

TABLES: dict[type[Row], str] = {
    Video: "videos",
    Counters: "counters",
    Comment: "comments",
    Danmaku: "danmaku",
    Coverage: "coverage",
    Media: "media",
    Refusal: "quarantine",
}
_ROWS_A_COPY = 20_000


def load(settings: Settings, parse: Parser) -> int:
    """Bring `raw` up to date with the landing zone, and count the batches that this loaded.

    Each batch is one transaction, so a run that dies leaves it wholly loaded or not at all.
    """
    with LandingZone(settings) as zone:
        zone.seal_interrupted_crawls()
        with transaction(settings) as work:
            for batch_id in ledger.enter(work, zone.batches()):
                _unload(work, batch_id)
            unloaded = ledger.unloaded(work)
        # A crawl or an import that began before an erasure knew nothing of it.
        sieve = partial(read_erased(settings).sieve, parse=parse)
        for batch_id, opened_at in unloaded.items():
            pages = zone.pages(batch_id, amend=sieve)
            try:
                with transaction(settings) as work:
                    _load_batch(work, batch_id, _rows(pages, parse, opened_at))
            except (psycopg2.DataError, psycopg2.IntegrityError) as error:
                # One batch that Postgres cannot take must not stop the others, night after night.
                refusal = Refusal(
                    reason=f"Postgres refused the batch: {error.diag.message_primary}"
                )
                with transaction(settings) as work:
                    _load_batch(work, batch_id, [refusal])
    return len(unloaded)


def forget_derived(settings: Settings) -> None:
    """Start a replay. The marts stay as they are until the rebuilt ones are published."""
    with transaction(settings) as work:
        work.execute(f"truncate raw.scores, {', '.join(f'raw.{t}' for t in TABLES.values())}")
        ledger.start_again(work)


def _rows(pages: Iterable[Page], parse: Parser, landed_at: datetime) -> Iterator[Row]:
    """Valid records, and a refusal in the place of anything else."""
    validator_of = validators(landed_at)

    def checked(row: Row) -> Row:
        if isinstance(row, Refusal) or not (fault := validator_of[type(row)].fault(row)):
            return row
        return Refusal(reason=fault, content=repr(row)[:QUARANTINED_CHARACTERS])

    for page in pages:
        yield from rows_of(page, parse, checked)


def _load_batch(work: cursor, batch_id: int, rows: Iterable[Row]) -> None:
    waiting: defaultdict[type[Row], list[tuple[Any, ...]]] = defaultdict(list)
    counts: Counter[type[Row]] = Counter()

    def flush(kind: type[Row]) -> None:
        counts[kind] += len(waiting[kind])
        columns = ("batch_id", "position", *kind.__struct_fields__)
        copy_rows(work, TABLES[kind], columns, waiting.pop(kind))

    for position, row in enumerate(rows):
        kind, values = type(row), msgspec.structs.astuple(row)
        if kind is Video:
            values = tuple(array_literal(v) if isinstance(v, list) else v for v in values)
        waiting[kind].append((batch_id, position, *values))
        if len(waiting[kind]) == _ROWS_A_COPY:
            flush(kind)
    for kind in list(waiting):
        flush(kind)
    for kind, count in counts.items():
        refresh_statistics(work, f"raw.{TABLES[kind]}", count)
    _observe_mentioned_videos(work, batch_id)
    quarantined_count = counts.pop(Refusal, 0)
    ledger.mark_loaded(work, batch_id, counts.total(), quarantined_count)


def _observe_mentioned_videos(work: cursor, batch_id: int) -> None:
    """Add an empty observation of each video, so that every fact has its row in `dim_videos`."""
    for kind in (Counters, Comment, Danmaku, Coverage, Media):
        work.execute(
            f"""
            insert into raw.videos (batch_id, position, platform, video_id, observed_at)
            select batch_id, min(position), platform, video_id, min(observed_at)
            from raw.{TABLES[kind]} where batch_id = %s
            group by batch_id, platform, video_id
            """,
            [batch_id],
        )


def _unload(work: cursor, batch_id: int) -> None:
    work.execute(
        """
        insert into raw.dirty (entity, platform, entity_id)
        select 'video', platform, video_id from raw.videos where batch_id = %(id)s
        union select 'comment', platform, comment_id from raw.comments where batch_id = %(id)s
        union select 'danmaku', platform, danmaku_id from raw.danmaku where batch_id = %(id)s
        """,
        {"id": batch_id},
    )
    for table in TABLES.values():
        work.execute(f"delete from raw.{table} where batch_id = %s", [batch_id])
