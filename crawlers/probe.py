"""Tries each step of a crawl once, storing nothing, to say what a crawl gets and why not more."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import msgspec
from limits.storage import MemoryStorage

from crawlers.access import Access, Equipment
from crawlers.coverage import CutShortError
from crawlers.night import Night
from crawlers.sites.contract import Link, Thread, TooDeepError
from crawlers.visit import changed_shapes_as_outcomes, records_of, video_in
from crawlers.web.hosts import Hosts
from crawlers.web.tab import BrowserCrashError
from storage.records import Outcome
from storage.settings import Settings
from storage.watchlist import Source

WORKS = "ok"
_CURES = {
    Outcome.ROBOTS_DISALLOWED: "if the site or rights holder permits it, use --authorised",
    Outcome.LOGIN_REQUIRED: "run `reelpulse login {site}`, and use --authorised",
    Outcome.BLOCKED: "wait a day, and lower requests_per_second",
    Outcome.UNPARSEABLE: "upgrade Reelpulse, or correct the site's recipe",
}


class Finding(NamedTuple):
    step: str
    # WORKS, or the outcome that a crawl would record.
    outcome: str
    detail: str


def probe(settings: Settings, source: Source) -> list[Finding]:
    async def run() -> list[Finding]:
        night = Night("probe", datetime.now(settings.timezone).date())
        async with Equipment(settings, night, Hosts(MemoryStorage(), night.day)) as equipment:
            return await _Probe(Access(equipment, source)).run()

    return asyncio.run(run())


class _Probe:
    def __init__(self, access: Access) -> None:
        self._source = access.source
        self._access = access
        self._reader = access.reader()
        self._findings: list[Finding] = []
        self._link: Link | None = None
        self._part_count = 0
        self._advertised_count: int | None = None
        self._long_thread: Thread | None = None

    async def run(self) -> list[Finding]:
        if self._source.kind == "video":
            self._link = Link(self._source.target_id or self._source.url, self._source.url)
        else:
            await self._try("videos", self._videos)
        if self._link and await self._try("video", self._video):
            if self._part_count:
                await self._try("danmaku", self._danmaku)
            if await self._try("comments", self._comments) and self._long_thread:
                await self._try("replies", self._replies)
        return self._findings

    async def _try(self, step: str, action: Callable[[], Awaitable[str]]) -> bool:
        if any(finding.outcome == Outcome.BLOCKED for finding in self._findings):
            return False
        try:
            with changed_shapes_as_outcomes(self._source.url):
                self._findings.append(Finding(step, WORKS, await action()))
            return True
        except CutShortError as error:
            cure = _CURES.get(error.outcome, "").format(site=self._source.site)
            detail = f"{error.detail}: {cure}" if cure else error.detail
            self._findings.append(Finding(step, error.outcome.value, detail))
        except BrowserCrashError:
            self._findings.append(Finding(step, Outcome.CAPPED.value, "the browser crashed"))
        return False

    async def _videos(self) -> str:
        links: list[Link] = await anext(self._reader.list_videos(), [])
        self._link = next(iter(links), None)
        self._reader = self._access.reader()
        return f"{len(set(links))} on the first page"

    async def _video(self) -> str:
        assert self._link is not None
        opened = await self._reader.open_video(self._link)
        video, counters = video_in(opened.pages)
        self._part_count = len(video.part_ids or ())
        self._advertised_count = counters.comment_count
        figures = (
            f"{name.removesuffix('_count')} {value}"
            for name, value in msgspec.structs.asdict(counters).items()
            if isinstance(value, int | float)
        )
        return f"{video.video_id} “{video.title}”: {', '.join(figures) or 'no counters'}"

    async def _danmaku(self) -> str:
        page = await anext(self._reader.danmaku(1, set()))
        return f"{len(records_of(page))} in the first segment"

    async def _comments(self) -> str:
        listing = await self._reader.threads(None)
        if listing.is_preview and not listing.wall:
            listing = await self._reader.threads(listing.next_cursor)
        advertised = listing.advertised_count or self._advertised_count
        seen = f"{len(records_of(listing.page))}" + (f" of {advertised}" if advertised else "")
        if listing.wall:
            raise CutShortError(listing.wall.outcome, f"{seen}; {listing.wall.detail}")
        self._long_thread = next((one for one in listing.threads if one.has_more), None)
        return f"{seen} on the first page" + ("; more pages follow" if listing.next_cursor else "")

    async def _replies(self) -> str:
        assert self._long_thread is not None
        count = 0
        with suppress(TooDeepError):
            count = len(records_of(await anext(self._reader.replies(self._long_thread, set()))))
        return f"{count} of one thread's {self._long_thread.reply_count} on its first page"
