"""Works out which night a run collects."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from airflow.sdk import get_current_context

from crawlers.night import Night
from storage.landing import LandingZone
from storage.settings import Settings

# Until this hour a reading is nearer to the end of yesterday than to the end of today.
_SCHEDULED_CUTOFF_HOUR = 12
# Someone who runs by hand in the morning expects today's row, and yesterday's left alone.
_MANUAL_CUTOFF_HOUR = 6


def current_night(settings: Settings) -> Night:
    """The night of the task that calls this. The demo sets `as_of` to simulate past nights."""
    context = get_current_context()
    run = context["dag_run"]
    # Not the scheduled time: a run that makes up a missed night reads the counters as they are.
    started_at = run.start_date or datetime.now(UTC)
    as_of = context["params"].get("as_of")
    moment = datetime.fromisoformat(as_of) if as_of else started_at
    day = day_closed_by(moment, settings.timezone, is_scheduled=run.run_type == "scheduled")
    with LandingZone(settings) as zone:
        # A later reading must not be filed before an earlier one, or the gain would be negative.
        day = max([day, *(b.night for b in zone.batches() if b.kind == "crawl" and b.night)])
    return Night(run_id=run.run_id, day=day, clock_shift=moment - started_at)


def day_closed_by(moment: datetime, zone: ZoneInfo, *, is_scheduled: bool) -> date:
    cutoff = _SCHEDULED_CUTOFF_HOUR if is_scheduled else _MANUAL_CUTOFF_HOUR
    return (moment.astimezone(zone) - timedelta(hours=cutoff)).date()
