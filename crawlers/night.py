"""The run that a crawl belongs to."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta


@dataclass(frozen=True)
class Night:
    run_id: str
    # The day that the counters belong to.
    day: date
    # Added to the wall clock, to simulate another night.
    clock_shift: timedelta = timedelta(0)

    def now(self) -> datetime:
        return datetime.now(UTC) + self.clock_shift
