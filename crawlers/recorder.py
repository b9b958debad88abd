"""Lands one shard's pages in a batch of its own."""

from datetime import timedelta
from functools import cached_property
from typing import Any

from pymongo.errors import DocumentTooLarge

from crawlers.coverage import COVERAGE, CutShortError
from crawlers.night import Night
from crawlers.parsing import parse_page
from storage.erased import Erased
from storage.landing import Batch, LandingZone, Page
from storage.media_landing import media_page, send_home
from storage.records import Media, Outcome


class Recorder:
    def __init__(self, landing: LandingZone, night: Night, shard: int, erased: Erased) -> None:
        self._landing = landing
        self._night = night
        self._shard = shard
        self._erased = erased
        self._reported_at = night.now()

    @cached_property
    def batch(self) -> Batch:
        """Opened on first use, so that a shard with no work leaves none."""
        source = f"{self._night.run_id}, shard {self._shard}"
        return self._landing.open_batch("crawl", source, self._night.day)

    def land(self, page: Page) -> None:
        try:
            self._landing.land(self.batch, self._erased.sieve(page, parse_page))
        except DocumentTooLarge:
            raise CutShortError(Outcome.CAPPED, "a page is too large to store") from None

    def land_media(self, media: Media, address: str, content: bytes | None) -> None:
        if content:
            media.digest, media.byte_count = send_home(self._landing, self.batch, content)
        self.land(media_page(media, address))

    def report(self, url: str, **coverage: Any) -> None:
        # The latest report wins, and MongoDB keeps times only to the millisecond.
        self._reported_at = max(self._night.now(), self._reported_at + timedelta(milliseconds=1))
        body = {"run_id": self._night.run_id, **coverage}
        self.land(Page(kind=COVERAGE, source=url, fetched_at=self._reported_at, body=body))

    def seal(self) -> None:
        if "batch" in vars(self):
            self._landing.seal(self.batch)
