"""One visit to a video: its page, its danmaku, then its comments."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import cast

from httpx import InvalidURL

from crawlers.access import Access
from crawlers.comments import CommentReading
from crawlers.coverage import UNPARSEABLE, CutShortError
from crawlers.memory import Memory
from crawlers.parsing import SHAPE_ERRORS, parser_of
from crawlers.revisits import note_counters
from crawlers.sites.contract import Link, Offer
from crawlers.turn import Turn, TurnOverError
from storage.landing import Page
from storage.records import Counters, Danmaku, Outcome, Record, Refusal, Video

log = logging.getLogger(__name__)

# Sites count removed danmaku too, so a video with fewer may well have none left.
_SURELY_SOME_DANMAKU = 10


@contextmanager
def changed_shapes_as_outcomes(url: str) -> Iterator[None]:
    try:
        yield
    except (*SHAPE_ERRORS, InvalidURL) as error:
        log.debug("%s has an unexpected shape", url, exc_info=True)
        # Only a key's name is sure to be ours: other messages can quote the page.
        cause = f"no {error}" if isinstance(error, KeyError) else type(error).__name__
        raise CutShortError(
            Outcome.UNPARSEABLE, f"the site's layout has changed ({cause})"
        ) from None


class Visit:
    def __init__(
        self, access: Access, link: Link, memory: Memory, turn: Turn, land: Callable[[Page], None]
    ) -> None:
        self.advertised_count: int | None = None
        self.offers: list[Offer] = []
        self._access = access
        self._reader = access.reader()
        self._day = access.equipment.night.day
        self._link = link
        self._memory = memory
        self._turn = turn
        self._land = land

    async def make(self, on_related: Callable[[list[Link]], None]) -> CutShortError | None:
        """Collect what is new. Return what kept the visit from being complete, if anything did."""
        try:
            with changed_shapes_as_outcomes(self._link.url):
                await self._collect(on_related)
        except CutShortError as shortfall:
            if shortfall.outcome is Outcome.UNPARSEABLE:
                self._land(self._access.page(UNPARSEABLE, self._link.url, None))
            return shortfall
        return None

    async def _collect(self, on_related: Callable[[list[Link]], None]) -> None:
        self._turn.require_more()
        opened = await self._reader.open_video(self._link)
        video, counters = self._keep_video(opened.pages)
        posters = [Offer("poster", str(video.poster_url))] if video.poster_url else []
        self.offers = [*posters, *opened.offers]
        on_related(opened.related)
        of_danmaku = await self._shortfall(
            self._read_danmaku(video.part_ids or [], counters.danmaku_count)
        )
        of_comments = await self._shortfall(self._read_comments())
        # Unread parts deserve another turn, whatever became of the comments.
        if of_comments and not isinstance(of_danmaku, TurnOverError):
            if of_danmaku and of_danmaku.outcome is not of_comments.outcome:
                of_comments.detail += f"; danmaku: {of_danmaku.detail}"
            raise of_comments
        if of_danmaku:
            of_danmaku.detail = f"danmaku: {of_danmaku.detail}"
            raise of_danmaku

    async def _shortfall(self, reading: Awaitable[None]) -> CutShortError | None:
        """What cut a reading short. Only a block ends the whole visit."""
        try:
            with changed_shapes_as_outcomes(self._link.url):
                await reading
        except CutShortError as shortfall:
            if shortfall.outcome is Outcome.BLOCKED:
                raise
            return shortfall
        return None

    async def _read_comments(self) -> None:
        reading = CommentReading(self._reader, self._memory, self._turn, self._day, self._keep)
        try:
            await reading.read()
        finally:
            self.advertised_count = reading.advertised_count

    def _keep_video(self, pages: list[Page]) -> tuple[Video, Counters]:
        video, counters = video_in(pages)
        history = self._memory.history
        # A day's counters are read once. A run at noon must not pass for the one at midnight.
        if history.counted_on != self._day:
            for page in pages:
                self._land(page)
        note_counters(history, counters, self._day)
        history.published_at = video.published_at
        self._memory.save()
        self.advertised_count = counters.comment_count
        return video, counters

    async def _read_danmaku(self, part_ids: list[str], count: int | None) -> None:
        read_at = self._memory.history.danmaku_counts
        stale = [
            (part, part_id)
            for part, part_id in enumerate(part_ids, start=1)
            if count != 0 and (count is None or read_at.get(part_id) != count)
        ]
        self._memory.history.has_unread_danmaku = bool(stale)
        # The longest unread first, so that a video of many parts gets through them all.
        for part, part_id in sorted(stale, key=lambda pair: read_at.get(pair[1]) or 0):
            if self._turn.left < self._turn.allowance / 2:
                raise TurnOverError
            async for page in self._reader.danmaku(part, self._memory.danmaku_ids):
                if page.body:
                    found = self._keep(page)
                    self._memory.note_danmaku(
                        [record.danmaku_id for record in found if isinstance(record, Danmaku)]
                    )
            read_at[part_id] = count
        self._memory.history.has_unread_danmaku = False
        if stale and (count or 0) >= _SURELY_SOME_DANMAKU and not self._memory.danmaku_ids:
            read_at.clear()
            raise CutShortError(Outcome.CAPPED, f"the site counts {count} but gave none")

    def _keep(self, page: Page) -> list[Record]:
        records = records_of(page)
        self._land(page)
        return records


def video_in(pages: list[Page]) -> tuple[Video, Counters]:
    records = {type(record): record for page in pages for record in records_of(page)}
    return cast(Video, records[Video]), cast(Counters, records[Counters])


def records_of(page: Page) -> list[Record]:
    return [record for record in parser_of(page.kind)(page) if not isinstance(record, Refusal)]
