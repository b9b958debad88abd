"""Reads AcFun's pages as a visitor's browser loads them."""

import re
from collections.abc import AsyncIterator, Callable, Set
from importlib.resources import files

from selectolax.lexbor import LexborHTMLParser

from crawlers.access import Access
from crawlers.coverage import CutShortError
from crawlers.sites.acfun import scrubbing
from crawlers.sites.acfun.parsing import COMMENTS, DANMAKU, VIDEO, from_millis
from crawlers.sites.contract import Link, Reader, Thread, ThreadPage, VideoPages
from crawlers.sites.embedded import assigned_json
from crawlers.sites.values import Payload
from crawlers.web.calls import Call
from crawlers.web.responses import Response
from crawlers.web.tab import Gestures
from storage.landing import Page
from storage.records import Outcome

_GESTURES = Gestures(
    files(__package__).joinpath("gestures.js").read_text("utf-8"),
    re.compile(
        r"/comment/(list|listByFloor|sublist)$|/new-danmaku/(list|poll)|/rank/channel$|^/u/"
    ),
)
_VIDEO_ADDRESS = re.compile(r"/v/ac(\d+)")


class AcFunReader(Reader):
    # Turning the page takes the last one's threads off it.
    pages_in_reach = 1

    def __init__(self, access: Access) -> None:
        super().__init__(access)
        self._last_list: Response | None = None
        self._comment_ids: set[str] = set()

    async def list_videos(self) -> AsyncIterator[list[Link]]:
        document = await self._open(self.access.source.url)
        if self.access.source.kind == "listing":
            ranking = _data_of(await self._take(_asks_for("/rank/"), "wait"), Outcome.BLOCKED)
            yield [self._link(str(row["dougaId"])) for row in ranking["rankList"]]
            return
        videos = LexborHTMLParser(document.text).css_first("#ac-space-video-list")
        if videos is None:
            raise KeyError("ac-space-video-list")
        yield self._links_in(videos.html or "")
        number = 1

        def is_next(call: Call) -> bool:
            return _asks_for("/u/")(call) and call.page_number == number

        while await self._tab.do("hasNextPage"):
            number += 1
            response = await self._take(is_next, "nextPage")
            response.require_content(if_empty=Outcome.CAPPED)
            yield self._links_in(response.text)

    async def open_video(self, link: Link) -> VideoPages:
        self._video, self._open_part = link, 1
        document = await self._open(link.url)
        info = assigned_json(document.text, "window.videoInfo")
        if info is None:
            raise KeyError("videoInfo")
        self._body = scrubbing.scrub_video(info)
        related = [one for one in self._links_in(document.text) if one.video_id != link.video_id]
        return VideoPages([self.access.page(VIDEO, link.url, self._body)], related)

    async def danmaku(self, part: int, known_ids: Set[str]) -> AsyncIterator[Page]:
        """The player asks for the danmaku of the moments around the one that it is showing."""
        details = self._body["videoList"][part - 1]
        if part != self._open_part:
            await self._open(f"{self._video.url}_{part}", if_missing=Outcome.CAPPED)
            self._open_part = part
        duration = details.get("durationMillis") or self._body["durationMillis"]
        context = {"video_id": self._video.video_id, "part": part, "part_id": str(details["id"])}
        position = 0

        def end_of(call: Call) -> int:
            return int(call.parameters.get("positionToExclude", duration + 1))

        def is_wanted(call: Call) -> bool:
            return "danmaku" in call.request.url.path and end_of(call) > position

        while position < max(duration, 1):
            call = await self._tab.provoke(is_wanted, "seek", position / 1000)
            response = await self._tab.relay(call)
            data = _data_of(response, Outcome.CAPPED)
            items = [
                scrubbing.scrub_danmaku(item, self.access.author_key)
                for item in data["danmakus"]
                if str(item["danmakuId"]) not in known_ids
            ]
            yield self.access.page(DANMAKU, response.address, items, **context)
            # The other kind of request lists the whole part, in pages.
            if not (items and str(data.get("pcursor")).isdecimal()):
                position = end_of(call)

    async def threads(self, cursor: str | None) -> ThreadPage:
        if self._last_list is None:
            response = await self._take(_asks_for("/comment/list"), "showComments")
        else:
            response = await self._turn_to(int(cursor or 1), self._last_list)
        data = _data_of(response, Outcome.CAPPED if self._last_list else Outcome.BLOCKED)
        self._last_list = response
        rows, threads = [], []
        for row in scrubbing.listed_rows(data):
            thread_id = scrubbing.comment_id(row)
            shown = (data.get("subCommentsMap") or {}).get(thread_id, {}).get("subComments", ())
            rows += [self._scrub(row, None), *(self._scrub(one, thread_id) for one in shown)]
            count = row.get("subCommentCount", 0)
            threads.append(Thread(thread_id, count, len(shown), from_millis(row["timestamp"])))
        # `pcursor` says "no_more" on every page.
        is_end = data["curPage"] >= data["totalPage"]
        if not rows and (not is_end or data["curPage"] > 1):
            raise CutShortError(Outcome.CAPPED, "the site withheld a page of comments")
        next_cursor = None if is_end else str(data["curPage"] + 1)
        return ThreadPage(self._page(response, rows), threads, next_cursor, is_newest_first=True)

    async def replies(self, thread: Thread, known_ids: Set[str]) -> AsyncIterator[Page]:
        number = 1

        def is_wanted(call: Call) -> bool:
            asked = call.parameters
            return asked.get("rootCommentId") == thread.thread_id and call.page_number == number

        while True:
            gesture = "openReplies" if number == 1 else "nextReplies"
            response = await self._take(is_wanted, gesture, thread.thread_id)
            data = _data_of(response, Outcome.CAPPED)
            rows = [self._scrub(row, thread.thread_id) for row in data["subComments"]]
            if not rows and (thread.shown_count or data["totalPage"] > 1):
                raise CutShortError(Outcome.CAPPED, "the site withheld a page of replies")
            yield self._page(response, rows)
            if number >= data["totalPage"]:
                return
            number += 1

    async def _turn_to(self, number: int, last: Response) -> Response:
        shown: Payload = last.json()
        current = shown["curPage"]

        def is_later(call: Call) -> bool:
            return _asks_for("/comment/list")(call) and call.page_number > current

        call = await self._tab.provoke(is_later, "nextPage")
        if call.page_number < number:
            # The pages before a saved cursor are held: tell the pager that it has come that far.
            current = call.page_number
            await self._tab.answer(call, last.with_json({**shown, "curPage": number - 1}))
            call = await self._tab.provoke(is_later, "nextPage")
        return await self._tab.relay(call)

    async def _open(self, url: str, if_missing: Outcome = Outcome.GONE) -> Response:
        self._tab, document = await self.access.browse(url, _GESTURES)
        document.require_content(if_missing=if_missing)
        return document

    async def _take(
        self, wanted: Callable[[Call], bool], gesture: str, *arguments: str
    ) -> Response:
        return await self._tab.relay(await self._tab.provoke(wanted, gesture, *arguments))

    def _scrub(self, row: Payload, root_id: str | None) -> Payload:
        return scrubbing.scrub_comment(row, root_id, self.access.author_key)

    def _page(self, response: Response, rows: list[Payload]) -> Page:
        self._comment_ids.update(map(scrubbing.comment_id, rows))
        for row in rows:
            # No recording shows whether this names a comment or its author.
            if str(row.get("replyTo")) not in self._comment_ids:
                row.pop("replyTo", None)
        creator = self.access.author_key(self._body["user"]["id"])
        video_id = self._video.video_id
        return self.access.page(
            COMMENTS, response.address, rows, video_id=video_id, creator=creator
        )

    def _link(self, video_id: str) -> Link:
        return Link(video_id, self.access.address(f"/v/ac{video_id}"))

    def _links_in(self, html: str) -> list[Link]:
        return [self._link(one) for one in dict.fromkeys(_VIDEO_ADDRESS.findall(html))]


def _asks_for(path_part: str) -> Callable[[Call], bool]:
    return lambda call: path_part in call.request.url.path


def _data_of(response: Response, if_empty: Outcome) -> Payload:
    response.require_content(if_empty=if_empty)
    data: Payload = response.json()
    if data["result"] != 0:
        raise CutShortError(Outcome.CAPPED, f"the site answered result {data['result']:d}")
    return data
