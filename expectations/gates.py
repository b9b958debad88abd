"""The gates that stand between a night's data and its readers."""

from pathlib import Path
from typing import Any

from expectations.checkpoint import find_breaches
from expectations.suites import Gate, Limit
from storage import ledger
from storage.connections import select, transaction
from storage.errors import ReelpulseError
from storage.settings import Settings

PROFILES = Path(__file__).with_name("profiles")


def hold_bad_batches(settings: Settings, run_id: str) -> None:
    """The load gate. It judges each batch by itself, so the others go on."""
    # In reverse, so that the first limit that a batch breaks is the reason that stays.
    for limit, rows in reversed(_critical_breaches(settings, "load", run_id).items()):
        with transaction(settings) as work:
            ledger.hold(work, [row.batch_id for row in rows], "load", limit.breach)


def stop_bad_night(settings: Settings, gate: Gate, run_id: str) -> None:
    """The later gates judge the night as a whole. Holding bad data lets the next night go on."""
    if not (breaches := _critical_breaches(settings, gate, run_id)):
        return
    reason = "; ".join(limit.breach for limit in breaches)
    cure = next((limit.cure for limit in breaches if limit.cure), None)
    if cure is None:
        cure = "settle the night's batches, which are held, with `reelpulse batches`"
        with transaction(settings) as work:
            ledger.hold(work, ledger.on_trial(work), gate, reason)
    raise ReelpulseError(
        f"The {gate} gate stopped the night, as {reason}. Nothing was published: {cure}. "
        f"Its Data Docs: {data_docs(settings, gate) / 'index.html'}"
    )


def fail_if_batches_were_held(settings: Settings, run_id: str) -> None:
    """Turn a run red once it has published what it could."""
    held = select(
        settings,
        """
        select batch_id, held_because from raw.batches
        where status = 'held' and batch_id in (
            select unnest(batch_ids) from raw.gate_results where run_id = %s
        )
        order by batch_id
        """,
        [run_id],
    )
    if held:
        others = f" (and {len(held) - 1} more)" if len(held) > 1 else ""
        raise ReelpulseError(
            f"The load gate held batch {held[0].batch_id}{others}, as {held[0].held_because}. "
            "The rest went on: settle it with `reelpulse batches release` or `discard`."
        )


def data_docs(settings: Settings, gate: Gate) -> Path:
    return settings.folder("data_docs", gate)


def _critical_breaches(settings: Settings, gate: Gate, run_id: str) -> dict[Limit, list[Any]]:
    profile = select(settings, (PROFILES / f"{gate}.sql").read_text(encoding="utf-8"))
    if not profile:
        return {}
    breaches = find_breaches(gate, profile, data_docs(settings, gate))
    with transaction(settings) as work:
        for limit, rows in breaches.items():
            batch_ids = [row.batch_id for row in rows if hasattr(row, "batch_id")]
            work.execute(
                """
                insert into raw.gate_results (run_id, gate, breach, severity, is_met, batch_ids)
                values (%s, %s, %s, %s, %s, %s)
                """,
                [run_id, gate, limit.breach, limit.severity, not rows, batch_ids],
            )
    return {
        limit: rows for limit, rows in breaches.items() if rows and limit.severity == "critical"
    }
