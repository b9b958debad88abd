"""One shard of a night's crawl: takes tasks from the shared frontier until none is left."""

import asyncio
import logging
import time
from collections import Counter

from crawlers.access import Access, Equipment
from crawlers.coverage import CutShortError
from crawlers.downloads import download_new
from crawlers.frontier import LEASE_SECONDS, Frontier, Lead, Task
from crawlers.listings import read_listing
from crawlers.memory import History, Memory, Store, histories
from crawlers.night import Night
from crawlers.planning import related_lead
from crawlers.recorder import Recorder
from crawlers.revisits import next_visit, rights_of
from crawlers.sites.contract import Link
from crawlers.source_health import note_source_health
from crawlers.turn import Turn, TurnOverError
from crawlers.visit import Visit
from crawlers.web.hosts import Hosts, SharedStorage
from crawlers.web.tab import BrowserCrashError
from storage.erased import NOBODY, Erased
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.records import Outcome
from storage.settings import Settings

log = logging.getLogger(__name__)

SOURCES_CUT_SHORT = "sources_cut_short"
MOST_ATTEMPTS = 3
# Enough to open a video and get somewhere. It doubles whenever that proves untrue.
SMALLEST_TURN = 10
_BEHIND = "the rest are hidden, or are under older threads, which the next sweep reads"


def crawl_shard(
    settings: Settings, night: Night, shard: int, erased: Erased = NOBODY
) -> dict[str, int]:
    """Crawl, and count the videos by outcome. Run again after a failure, it resumes."""
    with LandingZone(settings) as landing:
        recorder = Recorder(landing, night, shard, erased)
        try:
            return asyncio.run(_crawl(settings, night, shard, landing.database, recorder))
        finally:
            recorder.seal()


async def _crawl(
    settings: Settings, night: Night, shard: int, store: Store, recorder: Recorder
) -> dict[str, int]:
    async with Equipment(settings, night, Hosts(SharedStorage(store), night.day)) as equipment:
        return await _Shard(equipment, shard, store, recorder).run()


class _Shard:
    def __init__(self, equipment: Equipment, number: int, store: Store, recorder: Recorder) -> None:
        self._equipment = equipment
        self._settings = equipment.settings
        self._day = equipment.night.day
        self._number = number
        self._store = store
        self._recorder = recorder
        self._frontier = Frontier(store, equipment.settings, equipment.night)
        self._deadline = time.monotonic() + 60 * equipment.settings.crawl_minutes
        self._tally: Counter[str] = Counter()

    async def run(self) -> dict[str, int]:
        heartbeat = asyncio.create_task(self._keep_leases())
        try:
            while True:
                if task := self._frontier.claim(self._number):
                    await self._work(task)
                elif self._frontier.open_count():
                    # Another shard may yet discover more, or die and leave its task.
                    await asyncio.sleep(0.2)
                else:
                    return dict(self._tally)
        finally:
            heartbeat.cancel()

    async def _keep_leases(self) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 6)
            self._frontier.renew(self._number)

    async def _work(self, task: Task) -> None:
        access, turn = Access(self._equipment, task.lead.source), self._turn_for(task)
        try:
            if task.lead.link:
                shortfall = await self._visit(task, task.lead.link, access, turn)
            else:
                shortfall = await self._list(task, access, turn)
        except BrowserCrashError:
            # The lease is still ours, so the task comes straight back.
            log.warning("The browser crashed on %s", task.lead.key)
            return
        finally:
            self._equipment.tabs.abandon()
        outcome = shortfall.outcome if shortfall else Outcome.COMPLETE
        if outcome is Outcome.BLOCKED:
            self._equipment.hosts.stop(access.scope.site)
        goes_on = isinstance(shortfall, TurnOverError) and task.lead.link and turn.allowance > 0
        self._frontier.release(
            task, turn.spent, is_done=not goes_on, is_stalled=not turn.has_gained
        )
        if goes_on:
            return
        log.info("%s: %s%s", task.lead.key, outcome, f" ({shortfall.detail})" if shortfall else "")
        if task.lead.link:
            self._tally[outcome.value] += 1
        elif shortfall:
            self._tally[SOURCES_CUT_SHORT] += 1

    def _turn_for(self, task: Task) -> Turn:
        """An equal share of what is left. What small videos do not use goes to the large."""
        seconds = self._deadline - time.monotonic()
        left = max(0, self._frontier.requests_left()) if seconds > 0 else 0
        task_count = max(1, self._frontier.expected_count())
        if task.lead.link:
            affordable = min(left, int(seconds * self._settings.requests_per_second))
            left = min(left, max(affordable // task_count, SMALLEST_TURN << task.stalls))
        return Turn(self._equipment.fetcher, left, self._deadline, seconds / task_count)

    async def _list(self, task: Task, access: Access, turn: Turn) -> CutShortError | None:
        links: list[Link] = []
        shortfall = _obstacle(task, access)
        if shortfall is None:
            links, shortfall = await read_listing(access, turn)
        source = task.lead.source
        self._frontier.explore(
            task, [Lead(source=source, link=one, leads_on=True) for one in links]
        )
        note_source_health(self._store, source, self._day, len(links), shortfall)
        return shortfall

    async def _visit(
        self, task: Task, link: Link, access: Access, turn: Turn
    ) -> CutShortError | None:
        source = task.lead.source
        memory = self._recall(task.lead, link)
        history = memory.history

        def report(shortfall: CutShortError | None, advertised_count: int | None) -> None:
            is_behind = memory.comment_count < (advertised_count or 0)
            self._recorder.report(
                link.url,
                platform=source.platform,
                video_id=link.video_id,
                outcome=(shortfall.outcome if shortfall else Outcome.COMPLETE).value,
                fetched_count=memory.comment_count,
                advertised_count=advertised_count,
                detail=shortfall.detail if shortfall else _BEHIND if is_behind else None,
            )

        def explore(related: list[Link]) -> None:
            self._frontier.explore(
                task, [related_lead(source, one, leads_on=True) for one in related]
            )

        # If the process dies, this stands, and the video does not look quiet.
        report(CutShortError(Outcome.CAPPED, "interrupted"), history.comment_count)
        advertised_count, shortfall = None, _obstacle(task, access)
        if shortfall is None:
            visit = Visit(access, link, memory, turn, self._recorder.land)
            held = memory.comment_count + len(memory.danmaku_ids)
            shortfall = await visit.make(explore)
            turn.has_gained = memory.comment_count + len(memory.danmaku_ids) > held
            advertised_count = visit.advertised_count
            if shortfall is None or shortfall.outcome is not Outcome.BLOCKED:
                await download_new(access, link, visit.offers, history, turn, self._recorder)
        report(shortfall, history.comment_count if advertised_count is None else advertised_count)
        history.outcome = shortfall.outcome if shortfall else Outcome.COMPLETE
        history.visited_on = self._day
        history.rights = rights_of(self._settings, source)
        history.due_on = next_visit(history, self._settings, self._day)
        memory.save()
        return shortfall

    def _recall(self, lead: Lead, link: Link) -> Memory:
        history = histories(self._store, {"_id": lead.key}).get(lead.key)
        if history is None:
            history = History(key=lead.key, url=link.url, found_on=self._day, is_related=True)
        # A video stays with the source that lists it, even where it also turns up as related.
        if history.is_related or not lead.is_related:
            history.url, history.source_url = link.url, lead.source.url
            history.is_related = lead.is_related
        history.due_on = None
        if (batch_id := self._recorder.batch.batch_id) not in history.batch_ids:
            history.batch_ids.append(batch_id)
        return Memory(history, self._store)


def _obstacle(task: Task, access: Access) -> CutShortError | None:
    """Why a task cannot even start. One such task must not fail the others."""
    if task.attempts > MOST_ATTEMPTS:
        return CutShortError(Outcome.CAPPED, f"the browser or worker died {MOST_ATTEMPTS} times")
    try:
        access.reader()
    except ReelpulseError as error:  # Its recipe has been spoilt or deleted.
        return CutShortError(Outcome.UNPARSEABLE, str(error))
    return None
