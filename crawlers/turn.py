"""One video's share of the night's requests and time."""

import time
from dataclasses import dataclass

from crawlers.coverage import CutShortError
from crawlers.web.fetcher import Fetcher
from storage.records import Outcome


class TurnOverError(CutShortError):
    def __init__(self) -> None:
        super().__init__(Outcome.CAPPED, "the night's budget ran out; the next run goes on")


@dataclass
class Turn:
    fetcher: Fetcher
    allowance: int
    # On the monotonic clock.
    deadline: float
    # Requests keep comments to their share of the time. A slow file needs this.
    share_seconds: float
    has_gained: bool = False

    def __post_init__(self) -> None:
        self._first = self.fetcher.request_count

    @property
    def spent(self) -> int:
        return self.fetcher.request_count - self._first

    @property
    def left(self) -> int:
        return self.allowance - self.spent if time.monotonic() < self.deadline else 0

    def require_more(self) -> None:
        if self.left <= 0:
            raise TurnOverError
