"""Reads Bilibili's pages as a visitor's browser loads them."""

import re
from collections.abc import AsyncIterator, Iterator, Set
from importlib.resources import files
from typing import Any

from crawlers.access import Access
from crawlers.coverage import CutShortError
from crawlers.sites.bilibili.comments import CommentArea
from crawlers.sites.bilibili.parsing import DANMAKU, EPISODE, VIDEO
from crawlers.sites.bilibili.scrubbing import scrub_danmaku, scrub_episode, scrub_video
from crawlers.sites.bilibili.segments import SEGMENT_SECONDS, decode_segment
from crawlers.sites.bilibili.signals import data_of, page_state, require_no_challenge, screen
from crawlers.sites.contract import Link, Reader, Thread, ThreadPage, VideoPages
from crawlers.sites.values import Payload
from crawlers.web.calls import Call
from crawlers.web.responses import Response
from crawlers.web.tab import Gestures
from storage.landing import Page
from storage.records import Outcome

_WWW = "https://www.bilibili.com"
_API = "https://api.bilibili.com"

_SCRIPT = files(__package__).joinpath("gestures.js").read_text("utf-8")
_SEASON = r"/view/web/season$"
_ON_VIDEOS = Gestures(
    _SCRIPT, re.compile(rf"/x/v2/reply(/wbi)?(/main|/reply)?$|/seg\.so$|{_SEASON}")
)
_ON_LISTINGS = Gestures(
    _SCRIPT, re.compile(rf"/(arc/search|popular|ranking/v2|search/type|search/all/v2)$|{_SEASON}")
)
_LINKED_VIDEO = re.compile(r"""href=["'][^"']*/video/(BV1\w{9})\b""")


class BilibiliReader(Reader):
    # A page slows with every thread that it holds, so it is opened afresh after this many.
    pages_in_reach = 100

    def __init__(self, access: Access) -> None:
        super().__init__(access)
        self._area: CommentArea | None = None
        self._is_page_spent = False

    async def list_videos(self) -> AsyncIterator[list[Link]]:
        tab, document = await self.access.browse(self.access.source.url, _ON_LISTINGS)
        document.require_content(if_missing=Outcome.GONE)
        require_no_challenge(document)
        number = 0
        # A search page comes with its first results. The others load theirs afterwards.
        if self.access.source.kind == "listing" and (ids := _LINKED_VIDEO.findall(document.text)):
            yield [self._link(bvid) for bvid in ids]
            number = 1
        await self.access.require_permission(self.access.address("/x/", _API))

        # A gesture that was repeated can leave a second request for a page that has been read.
        def is_later(call: Call) -> bool:
            return call.page_number > number

        while True:
            call = await tab.provoke(is_later, "moreVideos" if number else "wait")
            data, number = data_of(await tab.relay(call, screen)), call.page_number
            rows = data.get("episodes") or data.get("result", data.get("list"))
            if rows is None and "numResults" not in data:
                raise KeyError("list")
            links = [self._link(row["bvid"], row.get("tname")) for row in _videos_in(rows)]
            if not links and _counts_videos(data):
                raise KeyError("bvid")
            yield links
            if not _has_more(data):
                return

    async def open_video(self, link: Link) -> VideoPages:
        self._video = link
        document = await self._open(link.url)
        if document.url.path.startswith("/bangumi/"):
            call = await self._tab.provoke(lambda call: "season" in call.request.url.path, "wait")
            body = scrub_episode(data_of(await self._tab.relay(call, screen)), link.video_id)
            self._creator_id = None
            self._parts = [(body["episode"]["cid"], body["episode"]["duration"] / 1000)]
            return VideoPages([self.access.page(EPISODE, link.url, body)])
        state = page_state(document)
        body = scrub_video(state)
        if body["bvid"] != link.video_id:
            raise CutShortError(Outcome.CAPPED, "its address leads to another video")
        self._creator_id = body["owner"]["mid"]
        self._parts = [(part["cid"], part["duration"]) for part in body["pages"]]
        related = [self._link(row["bvid"]) for row in _videos_in(state.get("related"))]
        page = self.access.page(VIDEO, link.url, body, category=link.category)
        return VideoPages([page], related)

    async def danmaku(self, part: int, known_ids: Set[str]) -> AsyncIterator[Page]:
        await self.access.require_permission(self.access.address("/x/v2/dm/", _API))
        cid, duration = self._parts[part - 1]
        if part != self._open_part:
            await self._open(f"{self._video.url}?p={part}", part)
        position = 0
        while position < max(duration, 1):
            index = position // SEGMENT_SECONDS + 1

            def is_wanted(call: Call, position: int = position, index: int = index) -> bool:
                asked = call.request.url.params
                segment = asked.get("oid"), asked.get("segment_index")
                return segment == (str(cid), str(index)) and _end_of(call) > position

            call = await self._tab.provoke(is_wanted, "seek", position)
            response = await self._tab.relay(call, screen)
            items = [
                scrub_danmaku(item, self.access.author_key)
                for item in _segment_items(response)
                if str(item["id"]) not in known_ids
            ]
            context = {"video_id": self._video.video_id, "part": part, "part_id": str(cid)}
            yield self.access.page(DANMAKU, response.address, items, **context)
            position = _end_of(call)

    async def threads(self, cursor: str | None) -> ThreadPage:
        if self._area is None:
            await self.access.require_permission(self.access.address("/x/v2/reply", _API))
            self._area = self._new_area()
        elif self._is_page_spent:
            await self.open_video(self._video)
            self._area, self._is_page_spent = self._new_area(), False
            await self._area.skip_the_top()
        return await self._area.threads(cursor)

    def drop_threads(self) -> None:
        assert self._area is not None  # The threads came from it.
        self._is_page_spent = self._area.newest_page_count >= self.pages_in_reach

    def replies(self, thread: Thread, known_ids: Set[str]) -> AsyncIterator[Page]:
        assert self._area is not None  # The thread came from it.
        return self._area.replies(thread, known_ids)

    async def _open(self, url: str, part: int = 1) -> Response:
        self._tab, document = await self.access.browse(url, _ON_VIDEOS)
        self._open_part = part
        document.require_content(if_missing=Outcome.GONE if part == 1 else Outcome.CAPPED)
        require_no_challenge(document)
        return document

    def _new_area(self) -> CommentArea:
        return CommentArea(self.access, self._tab, self._video.video_id, self._creator_id)

    def _link(self, bvid: str, category: str | None = None) -> Link:
        return Link(bvid, self.access.address(f"/video/{bvid}/", _WWW), category or None)


def _videos_in(rows: Any) -> Iterator[Payload]:
    """Each kind of listing nests its rows differently, and mixes in rows that are not videos."""
    if isinstance(rows, dict) and "bvid" in rows:
        if re.fullmatch(r"BV1[0-9A-Za-z]{9}", rows["bvid"]):
            yield rows
    elif isinstance(rows, dict | list):
        for inner in rows.values() if isinstance(rows, dict) else rows:
            yield from _videos_in(inner)


def _has_more(data: Payload) -> bool:
    page = data.get("page")
    if isinstance(page, dict):
        return bool(page["pn"] * page["ps"] < page["count"])
    return bool(page < data["numPages"]) if "numPages" in data else data.get("no_more") is False


def _counts_videos(data: Payload) -> bool:
    page = data.get("page")
    return bool(page["count"]) if isinstance(page, dict) else _has_more(data)


def _end_of(call: Call) -> int:
    """The second at which a segment ends. The player may ask for the first one in two pieces."""
    asked = call.request.url.params
    index = int(asked["segment_index"])
    return int(asked["pe"]) // 1000 if index == 1 and "pe" in asked else index * SEGMENT_SECONDS


def _segment_items(response: Response) -> list[Payload]:
    # A segment with no danmaku is empty, and one past the end is "not modified".
    if response.status == 304 or (response.status == 200 and not response.body):
        return []
    if response.status != 200 or response.body.startswith((b"{", b"<")):
        data_of(response)
        raise ValueError("not a danmaku segment")
    return decode_segment(response.body)
