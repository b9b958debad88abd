"""Works the comment area of an open Bilibili video page."""

import math
from collections.abc import AsyncIterator, Set

from crawlers.access import Access
from crawlers.coverage import CutShortError
from crawlers.sites.bilibili.parsing import COMMENTS
from crawlers.sites.bilibili.scrubbing import listed_rows, scrub_comment
from crawlers.sites.bilibili.signals import data_of, screen
from crawlers.sites.contract import Thread, ThreadPage
from crawlers.sites.values import Payload, from_unix
from crawlers.web.calls import Call
from crawlers.web.responses import Response
from crawlers.web.tab import Tab
from storage.landing import Page
from storage.records import Outcome

_NEWEST_FIRST = "newest first"
_NEWEST_MODE = 2
# Signed out, the list stops after about three threads and claims to have ended.
_WALLED_ROWS = range(3, 6)


class CommentArea:
    def __init__(self, access: Access, tab: Tab, video_id: str, creator_id: object) -> None:
        # Pages listed newest first, the one order in which another visit can take up a cursor.
        self.newest_page_count = 0
        self._access = access
        self._tab = tab
        self._context = {"video_id": video_id, "creator": access.author_key(creator_id)}
        # Where each thread stands in the page.
        self._positions: dict[str, int] = {}
        self._last: tuple[Response, str | None] | None = None

    async def threads(self, cursor: str | None) -> ThreadPage:
        is_switching = cursor == _NEWEST_FIRST
        if is_switching:
            self._positions.clear()
            call = await self._tab.provoke(_asks_for_newest, "newestFirst")
        else:
            call = await self._tab.provoke(_asks_for_threads, "moreThreads")
            if self._last and cursor != self._last[1]:
                await self._tab.answer(call, _pointing_at(cursor, self._last[0]))
                call = await self._tab.provoke(_asks_for_threads, "moreThreads")
        response = await self._tab.relay(call, screen)
        is_first = self._last is None
        data = data_of(response, if_empty=Outcome.BLOCKED if is_first else Outcome.CAPPED)
        rows = [scrub_comment(row, self._access.author_key) for row in listed_rows(data)]
        for row in rows:
            self._positions.setdefault(row["rpid"], len(self._positions))
        next_cursor, count = _paging(data)
        self._last = response, next_cursor
        is_newest_first = (data.get("cursor") or {}).get("mode") == _NEWEST_MODE
        self.newest_page_count += is_newest_first
        is_preview = is_first and not is_newest_first and next_cursor is not None
        # Without that tab, the list goes on in the site's own order.
        is_preview = is_preview and "cursor" in data and await self._tab.do("offersNewest")
        return ThreadPage(
            page=self._page(response, rows),
            threads=[
                Thread(row["rpid"], row["rcount"], len(row["replies"]), from_unix(row["ctime"]))
                for row in rows
            ],
            next_cursor=_NEWEST_FIRST if is_preview else next_cursor,
            is_newest_first=is_newest_first,
            advertised_count=count or None,
            is_preview=is_preview,
            wall=_wall(data, rows, is_first=is_first or is_switching),
        )

    async def skip_the_top(self) -> None:
        """A page takes up a cursor only once it has shown the top of the list."""
        listing = await self.threads(None)
        if listing.is_preview:
            listing = await self.threads(listing.next_cursor)
        if listing.wall:
            raise listing.wall
        if not listing.is_newest_first:
            raise CutShortError(Outcome.CAPPED, "the page stopped listing the newest first")

    async def replies(self, thread: Thread, known_ids: Set[str]) -> AsyncIterator[Page]:
        place = self._positions[thread.thread_id], thread.thread_id
        # For each page read, whether it held a known reply.
        overlaps: dict[int, bool] = {}
        number: int | None = 1
        while number:

            def is_wanted(call: Call, number: int | None = number) -> bool:
                root = call.parameters.get("root")
                return root == thread.thread_id and call.page_number == number

            gesture = "turnReplies" if overlaps else "openReplies"
            call = await self._tab.provoke(is_wanted, gesture, *place, number)
            response = await self._tab.fetch(call, screen)
            data = data_of(response, if_empty=Outcome.CAPPED)
            rows = [scrub_comment(row, self._access.author_key) for row in data["replies"] or ()]
            size, count = data["page"]["size"], data["page"]["count"]
            if not size or (count and not rows):
                raise CutShortError(Outcome.CAPPED, "the site withheld a page of replies")
            overlaps[number] = any(row["rpid"] in known_ids for row in rows)
            last_known, last = math.ceil(len(known_ids) / size), math.ceil(count / size)
            current, number = number, _next_reply_page(overlaps, last_known, last)
            if number and abs(number - current) > 1:
                response = _ending_at(number, response)
            await self._tab.answer(call, response)
            yield self._page(response, rows)

    def _page(self, response: Response, rows: list[Payload]) -> Page:
        return self._access.page(COMMENTS, response.address, rows, **self._context)


def _asks_for_threads(call: Call) -> bool:
    return "/reply" in call.request.url.path and "root" not in call.request.url.params


def _asks_for_newest(call: Call) -> bool:
    return _asks_for_threads(call) and call.request.url.params.get("mode") == str(_NEWEST_MODE)


def _paging(data: Payload) -> tuple[str | None, int | None]:
    """The next cursor, and how many comments the site counts."""
    if cursor := data.get("cursor"):
        offset = (cursor.get("pagination_reply") or {}).get("next_offset")
        return None if cursor["is_end"] else str(offset or cursor["next"]), cursor.get("all_count")
    page = data["page"]
    is_end = page["num"] * page["size"] >= page["count"]
    return None if is_end else str(page["num"] + 1), page.get("acount")


def _wall(data: Payload, rows: list[Payload], *, is_first: bool) -> CutShortError | None:
    next_cursor, count = _paging(data)
    if not rows and "cursor" not in data and not data["page"]["size"]:
        return CutShortError(Outcome.LOGIN_REQUIRED, "the site shows this visitor no comments")
    if not rows and next_cursor is not None:
        return CutShortError(Outcome.CAPPED, "the site withheld a page of comments")
    accounted = sum(1 + max(row["rcount"], row.get("count", 0)) for row in rows)
    is_short = len(data["replies"] or ()) in _WALLED_ROWS or (
        len(rows) < _WALLED_ROWS.stop and (count or 0) > 10 * (accounted + 1)
    )
    if is_first and next_cursor is None and is_short and accounted < (count or 0):
        detail = f"the site shows only {len(rows)} threads unless signed in"
        return CutShortError(Outcome.LOGIN_REQUIRED, detail)
    return None


def _next_reply_page(overlaps: dict[int, bool], last_known: int, last: int) -> int | None:
    """Replies are oldest first, so the new ones begin on the last page that has a known one."""
    first = max(1, min(last_known, last))
    # Removals move them to earlier pages.
    while first > 1 and overlaps.get(first) is False:
        first -= 1
    return next((number for number in range(first, last + 1) if number not in overlaps), None)


def _ending_at(number: int, response: Response) -> Response:
    """The same replies, counted so that the pager offers a far page as its last."""
    envelope = response.json()
    envelope["data"]["page"]["count"] = number * envelope["data"]["page"]["size"]
    return response.with_json(envelope)


def _pointing_at(cursor: str | None, last: Response) -> Response:
    """An empty page that names a saved cursor, so that the page itself goes on from there."""
    envelope = last.json()
    envelope["data"] |= {"replies": [], "top_replies": []}
    envelope["data"]["cursor"]["pagination_reply"] = {"next_offset": cursor}
    return last.with_json(envelope)
