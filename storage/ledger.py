"""The batch ledger: each batch is landed, held, published or undone. Only a run writes it."""

from collections.abc import Iterable
from datetime import datetime

from psycopg2.extensions import cursor
from psycopg2.extras import execute_values

from storage.errors import ReelpulseError
from storage.landing import Batch
from storage.state import Fact, recall, remember


def enter(work: cursor, batches: list[Batch]) -> list[int]:
    """Enter new batches and releases. Return the batches that were undone since the last run."""
    work.execute("select batch_id, opened_at from raw.batches")
    if not set(work) <= {(batch.batch_id, batch.opened_at) for batch in batches}:
        raise ReelpulseError(
            "The warehouse was filled from another landing zone: check mongo_url and postgres_url."
        )
    execute_values(
        work,
        "insert into raw.batches (batch_id, opened_at, night) values %s on conflict do nothing",
        [(batch.batch_id, batch.opened_at, batch.night) for batch in batches if batch.is_sealed],
    )
    work.execute("""
        update raw.batches as batch set status = 'landed'
        from app.batch_releases as released
        where released.batch_id = batch.batch_id and status = 'held' and released_at > held_at
    """)
    work.execute(
        """
        update raw.batches set status = 'undone'
        where status != 'undone' and batch_id = any(%s) returning batch_id
        """,
        [[batch.batch_id for batch in batches if batch.is_undone]],
    )
    return [batch_id for (batch_id,) in work]


def unloaded(work: cursor) -> dict[int, datetime]:
    """The batches to parse, and when each was opened."""
    work.execute("""
        select batch_id, opened_at from raw.batches
        where record_count is null and status != 'undone' order by batch_id
    """)
    return dict(work.fetchall())


def mark_loaded(work: cursor, batch_id: int, record_count: int, quarantined_count: int) -> None:
    work.execute(
        "update raw.batches set record_count = %s, quarantined_count = %s where batch_id = %s",
        [record_count, quarantined_count, batch_id],
    )


def on_trial(work: cursor) -> list[int]:
    work.execute("select batch_id from raw.batches_on_trial")
    return [batch_id for (batch_id,) in work]


def hold(work: cursor, batch_ids: Iterable[int], gate: str, reason: str) -> None:
    work.execute(
        """
        update raw.batches
        set status = 'held', held_at = now(), held_by_gate = %s, held_because = %s
        where batch_id = any(%s)
        """,
        [gate, reason, list(batch_ids)],
    )


def start_again(work: cursor) -> None:
    """Have every batch parsed again. A better parser may get one past the load gate."""
    work.execute("""
        update raw.batches set record_count = null, quarantined_count = null;
        update raw.batches set status = 'landed'
        where status = 'published' or (status = 'held' and held_by_gate = 'load')
    """)
    remember(work, Fact.BUILT_BY, None)
    remember(work, Fact.REACTIONS_LEARNT_FROM, None)


def is_rebuild(work: cursor, fingerprint: str) -> bool:
    """Whether tonight's build must replace the marts whole, instead of amending them."""
    return recall(work, Fact.BUILT_BY) != fingerprint


def claim_work(work: cursor, fingerprint: str, run_id: str) -> bool:
    """Fix what tonight will publish, and say whether there is anything."""
    work.execute(
        "delete from raw.claim; insert into raw.claim values (%s, %s)", [run_id, fingerprint]
    )
    work.execute("update raw.dirty set is_claimed = true")
    if rebuilds := is_rebuild(work, fingerprint):
        work.execute("update raw.batches set status = 'landed' where status = 'published'")
    work.execute(
        """
        analyze raw.batches, raw.dirty;
        select exists (select from raw.dirty where is_claimed)
            or exists (select from raw.batches where status = 'landed' or %s)
        """,
        [rebuilds],
    )
    return bool(work.fetchall()[0][0])


def mark_published(work: cursor, fingerprint: str, run_id: str) -> None:
    """Raise, and so undo the transaction, unless `build` holds this run's whole work."""
    work.execute(
        "delete from raw.claim where run_id = %s and fingerprint = %s", [run_id, fingerprint]
    )
    if not work.rowcount:
        raise ReelpulseError(
            "Postgres crashed or the set-up changed during the run. Nothing is lost: start another."
        )
    work.execute("""
        delete from raw.dirty where is_claimed;
        update raw.batches
        set status = 'published', held_at = null, held_by_gate = null, held_because = null,
            first_published_at = coalesce(first_published_at, now()),
            published_record_count = record_count, published_quarantined_count = quarantined_count
        where status = 'landed'
    """)
    remember(work, Fact.BUILT_BY, fingerprint)
