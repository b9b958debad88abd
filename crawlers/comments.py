"""Reads a video's comments breadth-first: threads, then a page of each one's replies in turn."""

from collections import deque
from collections.abc import Callable
from datetime import date, datetime
from itertools import takewhile
from typing import NamedTuple

from crawlers.coverage import CutShortError
from crawlers.memory import Memory, Stretch
from crawlers.revisits import is_sweep_due
from crawlers.sites.contract import Reader, Thread, ThreadPage, TooDeepError
from crawlers.turn import Turn, TurnOverError
from crawlers.web.sessions import session_for
from storage.landing import Page
from storage.records import Comment, Outcome, Record

# For guessing what a thread will cost. Sites that give more at once finish early.
_REPLIES_A_REQUEST = 10
_MOST_FAILED_THREADS = 3
# How far a list may fall short of the site's count unquestioned: a share of it, or a few comments.
_HIDDEN_SHARE = 0.1
_FEW_HIDDEN = 5


class _Listed(NamedTuple):
    """A page of threads, and those of them whose replies were still to be read."""

    next_cursor: str | None
    owed: list[Thread]
    # Of its stretch.
    is_last: bool


class CommentReading:
    def __init__(
        self,
        reader: Reader,
        memory: Memory,
        turn: Turn,
        day: date,
        land: Callable[[Page], list[Record]],
    ) -> None:
        self.advertised_count = memory.history.comment_count
        self._reader = reader
        self._settings = reader.access.settings
        self._memory = memory
        self._history = memory.history
        self._turn = turn
        self._day = day
        self._land = land
        self._failures: list[CutShortError] = []
        # Threads that failed or went too deep, and need no more work tonight.
        self._given_up: set[str] = set()
        self._top_at: datetime | None = None

    async def read(self) -> None:
        """Return if all that the site offers is held, and raise why if not."""
        history = self._history
        if is_sweep_due(history, self._settings, self._day):
            self._start_sweep()
        count = history.comment_count
        if (
            history.swept_on is None
            or history.unread
            or count is None
            or self._reader.is_count_rounded
            or count != history.read_count
        ):
            await self._walk(Stretch(None, history.newest_at))
            while history.unread:
                await self._resume(history.unread[0])
            history.read_count = count
        self._judge()

    def _start_sweep(self) -> None:
        history = self._history
        history.newest_at, history.swept_on, history.unread = None, None, []
        history.has_gaps = history.is_cut_by_depth = False
        history.swept_count = history.comment_count
        history.swept_depth = self._settings.reply_depth

    async def _resume(self, stretch: Stretch) -> None:
        cursor = stretch.cursor
        try:
            await self._walk(stretch)
        except TurnOverError:
            raise
        except CutShortError as error:
            # The site may no longer honour a cursor from an earlier night.
            if stretch.cursor == cursor and error.outcome is not Outcome.BLOCKED:
                self._start_sweep()
            raise

    async def _walk(self, stretch: Stretch) -> None:
        """List a stretch's threads, and read their replies before the list gets out of reach."""
        cursor = stretch.cursor
        window: list[_Listed] = []
        met: set[str] = set()
        cursors = {cursor}
        owed_requests = 0
        try:
            while True:
                self._turn.require_more()
                listing = await self._reader.threads(cursor)
                owed = [thread for thread in self._take(listing) if thread.thread_id not in met]
                if listing.wall:
                    # A short list with a hidden comment looks like a wall, even when signed in.
                    if session_for(self._settings, self._reader.access.source):
                        await self._expand(owed)
                    raise listing.wall
                cursor = listing.next_cursor
                if listing.is_preview:
                    # A sweep meets these threads again. A look at what is new would not.
                    await self._expand(owed if self._history.swept_on else [])
                    continue
                ids = {thread.thread_id for thread in listing.threads}
                if cursor is not None and (cursor in cursors or (ids and ids <= met)):
                    raise CutShortError(Outcome.CAPPED, "the site repeats a page of comments")
                met |= ids
                cursors.add(cursor)
                is_last = cursor is None or _reaches(listing, stretch.until)
                window.append(_Listed(cursor, owed, is_last))
                owed_requests += sum(map(self._cost, owed))
                is_full = len(window) >= self._reader.pages_in_reach
                # The guess can be low, and a page whose replies stay unread is listed again.
                can_wait = 0 < owed_requests < self._turn.left / 2
                if is_last or is_full or not can_wait:
                    await self._expand([thread for page in window for thread in page.owed])
                    self._mark(stretch, window)
                    self._reader.drop_threads()
                    window, owed_requests = [], 0
                if is_last:
                    return
        except CutShortError:
            self._mark(stretch, window)
            raise

    def _take(self, listing: ThreadPage) -> list[Thread]:
        """Land a page of threads, and return those with replies that are not yet held."""
        self._keep(listing.page)
        if listing.advertised_count is not None:
            self.advertised_count = listing.advertised_count
        if listing.is_newest_first and self._top_at is None:
            times = (thread.posted_at for thread in listing.threads if thread.posted_at)
            self._top_at = max(times, default=None)
        owed = [one for one in listing.threads if one.has_more and not self._is_settled(one)]
        if owed and self._settings.reply_depth == 1:
            self._history.is_cut_by_depth = True
            return []
        return owed

    async def _expand(self, threads: list[Thread]) -> None:
        queue = deque(
            (thread, self._reader.replies(thread, self._held_replies(thread)))
            for thread in threads
            if not self._is_finished(thread)
        )
        while queue:
            self._turn.require_more()
            thread, pages = queue.popleft()
            try:
                self._keep(await anext(pages))
                queue.append((thread, pages))
            except StopAsyncIteration:
                self._memory.note_settled(thread.thread_id, thread.reply_count)
            except TooDeepError:
                self._history.is_cut_by_depth = True
                self._given_up.add(thread.thread_id)
            except CutShortError as error:
                self._failures.append(error)
                self._given_up.add(thread.thread_id)
                self._history.has_gaps = True
                if error.outcome is Outcome.BLOCKED or len(self._failures) >= _MOST_FAILED_THREADS:
                    raise

    def _mark(self, stretch: Stretch, window: list[_Listed]) -> None:
        """Shorten a stretch by the pages that have no replies left to read."""
        history = self._history
        for page in takewhile(lambda page: all(map(self._is_finished, page.owed)), window):
            older = [other for other in history.unread if other is not stretch]
            stretch.cursor = page.next_cursor
            history.newest_at = self._top_at or history.newest_at
            if page.next_cursor is None:
                history.unread, history.swept_on = [], self._day
            # In any order but newest first, a cursor will mean something else tomorrow.
            elif page.is_last or self._top_at is None:
                history.unread = older
            else:
                history.unread = [stretch, *older]
        self._memory.save()

    def _judge(self) -> None:
        if self._failures:
            raise self._failures[0]
        if self._history.has_gaps:
            raise CutShortError(Outcome.CAPPED, "some replies failed to load; the next run retries")
        if self._history.is_cut_by_depth:
            depth = self._history.swept_depth
            raise CutShortError(Outcome.CAPPED, f"replies go deeper than reply_depth ({depth})")
        if self.advertised_count is not None:
            self._judge_count(self.advertised_count)

    def _judge_count(self, advertised: int) -> None:
        """Sites count hidden comments too. Only another sweep tells those from a broken list."""
        history = self._history
        missing = max(0, advertised - self._memory.comment_count)
        if missing - history.unlisted_count > max(_HIDDEN_SHARE * advertised, _FEW_HIDDEN):
            history.unlisted_count, history.has_gaps = missing, True
            detail = "the list falls short of the site's count; the next run reads it again"
            raise CutShortError(Outcome.CAPPED, detail)
        history.unlisted_count = min(history.unlisted_count, missing)
        if missing > advertised / 2:
            raise CutShortError(Outcome.CAPPED, "the site lists under half of what it counts")

    def _keep(self, page: Page) -> None:
        self._memory.note_comments(one for one in self._land(page) if isinstance(one, Comment))

    def _held_replies(self, thread: Thread) -> set[str]:
        return self._memory.comment_ids[thread.thread_id] - {thread.thread_id}

    def _cost(self, thread: Thread) -> int:
        missing = thread.reply_count - len(self._held_replies(thread))
        return 1 + max(0, missing) // _REPLIES_A_REQUEST

    def _is_settled(self, thread: Thread) -> bool:
        return self._memory.settled.get(thread.thread_id) == thread.reply_count

    def _is_finished(self, thread: Thread) -> bool:
        return self._is_settled(thread) or thread.thread_id in self._given_up


def _reaches(listing: ThreadPage, moment: datetime | None) -> bool:
    oldest = listing.threads[-1].posted_at if listing.threads else None
    return bool(listing.is_newest_first and moment and oldest and oldest < moment)
