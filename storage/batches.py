"""Batches as the operator sees and settles them. The next run carries out what is settled here."""

from datetime import datetime
from typing import Any, NamedTuple

from storage.connections import select, transaction
from storage.errors import ReelpulseError
from storage.landing import Batch, LandingZone
from storage.settings import Settings


class BatchStanding(NamedTuple):
    batch_id: int
    kind: str
    source: str
    opened_at: datetime
    status: str
    record_count: int | None
    quarantined_count: int | None
    note: str | None


def standings(settings: Settings) -> list[BatchStanding]:
    entries = select(
        settings,
        """
        select *, released_at > held_at as is_released
        from raw.batches left join app.batch_releases using (batch_id)
        """,
    )
    entry_of = {entry.batch_id: entry for entry in entries}
    with LandingZone(settings) as zone:
        return [_standing(settings, b, entry_of.get(b.batch_id)) for b in zone.batches()]


def release(settings: Settings, batch_ids: list[int]) -> None:
    """Vouch for held batches: the gates then take them as they are."""
    _require(settings, batch_ids, {"held"}, "released")
    with transaction(settings) as work:
        work.execute(
            """
            insert into app.batch_releases (batch_id) select distinct unnest(%s)
            on conflict (batch_id) do update set released_at = now()
            """,
            [batch_ids],
        )


def discard(settings: Settings, batch_ids: list[int]) -> None:
    """Delete batches from the landing zone for good."""
    _require(settings, batch_ids, {"open", "landed", "held", "published"}, "discarded")
    with LandingZone(settings) as zone:
        for batch_id in batch_ids:
            zone.undo(batch_id)


def _require(settings: Settings, batch_ids: list[int], statuses: set[str], action: str) -> None:
    status_of = {standing.batch_id: standing.status for standing in standings(settings)}
    for batch_id in batch_ids:
        if (status := status_of.get(batch_id, "unknown")) not in statuses:
            raise ReelpulseError(
                f"Batch {batch_id} is {status}, so it cannot be {action}: "
                "see `reelpulse batches list`."
            )


def _standing(settings: Settings, batch: Batch, entry: Any) -> BatchStanding:
    status, note = entry.status if entry else "landed", None
    if batch.is_undone:
        note = "The next run takes its rows out." if entry and status != "undone" else None
        status = "undone"
    elif not batch.is_sealed:
        status, note = "open", "It is being written, or was interrupted."
    elif status == "held" and entry.is_released:
        status, note = "landed", "Released."
    elif status == "held":
        note = f"The {entry.held_by_gate} gate: {entry.held_because}."
    return BatchStanding(
        batch.batch_id,
        batch.kind,
        batch.source,
        batch.opened_at.astimezone(settings.timezone).replace(microsecond=0),
        status,
        entry and entry.record_count,
        entry and entry.quarantined_count,
        note,
    )
