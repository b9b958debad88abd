"""Each host's request budget, and its demands to pause or stop."""

import asyncio
import math
import time
from datetime import date
from typing import Any

from limits import RateLimitItemPerSecond
from limits.storage import MongoDBStorage, Storage
from limits.strategies import MovingWindowRateLimiter
from pymongo.database import Database

from crawlers.coverage import CutShortError
from storage.records import Outcome

# A host that asks for a longer pause is left for another run.
LONGEST_PAUSE_SECONDS = 600
_DAY_SECONDS = 24 * 3600


class SharedStorage(MongoDBStorage):
    """Keeps the budgets beside the landing zone, where every worker sees them."""

    def __init__(self, database: Database[dict[str, Any]]) -> None:
        super().__init__("mongodb://", database.name, "crawl_host_flags", "crawl_host_windows")
        self._client = database.client

    def _init_mongo_client(self, uri: str | None, **options: int | str | bool) -> Any:
        return self._client

    def __del__(self) -> None:
        """The client is the landing zone's, to close when it is done."""


class Hosts:
    def __init__(self, storage: Storage, day: date) -> None:
        self._storage = storage
        self._limiter = MovingWindowRateLimiter(storage)
        self._day = day

    async def wait_for_turn(self, host: str, requests_per_second: float) -> None:
        if requests_per_second >= 1:
            limit = RateLimitItemPerSecond(int(requests_per_second))
        else:
            limit = RateLimitItemPerSecond(1, math.ceil(1 / requests_per_second))
        while True:
            wait = self._pause_left(host)
            if wait > LONGEST_PAUSE_SECONDS:
                minutes = math.ceil(wait / 60)
                raise CutShortError(Outcome.BLOCKED, f"{host} asks for a {minutes}-minute pause")
            if wait <= 0:
                if self._limiter.hit(limit, host):
                    return
                wait = self._limiter.get_window_stats(limit, host).reset_time - time.time()
            await asyncio.sleep(max(wait, 0.005))

    def pause(self, host: str, seconds: float) -> None:
        if seconds > max(self._pause_left(host), 0):
            self._storage.clear(f"pause/{host}")
            self._storage.incr(f"pause/{host}", math.ceil(min(seconds, 7 * _DAY_SECONDS)))

    def stop(self, site: str) -> None:
        """Send the site nothing more tonight."""
        self._storage.incr(f"stop/{site}/{self._day}", _DAY_SECONDS)

    def note_failure(self, site: str) -> int:
        """Return how many there have been tonight, on all workers."""
        return self._storage.incr(f"failures/{site}/{self._day}", _DAY_SECONDS)

    def is_stopped(self, site: str) -> bool:
        return self._storage.get(f"stop/{site}/{self._day}") > 0

    def _pause_left(self, host: str) -> float:
        key = f"pause/{host}"
        return self._storage.get_expiry(key) - time.time() if self._storage.get(key) else 0
