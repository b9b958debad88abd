"""Reads a PeerTube instance through its REST API."""

import re
from collections import deque
from collections.abc import AsyncIterator, Iterator, Set
from typing import Any
from uuid import UUID

from crawlers.coverage import CutShortError
from crawlers.sites.contract import Link, Reader, Thread, ThreadPage, TooDeepError, VideoPages
from crawlers.sites.markup import text_of
from crawlers.sites.peertube.files import offered_clips
from crawlers.sites.peertube.parsing import COMMENTS, VIDEO, comment_key
from crawlers.sites.values import Payload, from_iso, only
from crawlers.web.responses import Response
from storage.landing import Page
from storage.masking import MENTION_MASK, mask_text, storable
from storage.records import Outcome

PAGE_SIZE = 100
_COMMENTS_DISABLED = 2
_HANDLE = re.compile(r"@[\w.-]+@[\w.-]*\w")
_VIDEO_FIELDS = (
    *("uuid", "name", "description", "duration", "publishedAt", "category", "tags"),
    *("views", "likes", "dislikes", "comments", "previewPath", "thumbnailPath"),
)


class PeerTubeReader(Reader):
    async def list_videos(self) -> AsyncIterator[list[Link]]:
        path, parameters = self._listing_query()
        start = 0
        while True:
            answer = await self._get(
                path, Outcome.BLOCKED, start=start, count=PAGE_SIZE, **parameters
            )
            # A playlist wraps each video, and keeps a place for one that has gone.
            videos = filter(None, (row.get("video", row) for row in answer["data"]))
            uuids = [str(UUID(video["uuid"])) for video in videos]
            yield [Link(uuid, self.access.address(f"/videos/watch/{uuid}")) for uuid in uuids]
            start += len(answer["data"])
            if start >= answer["total"]:
                return

    async def open_video(self, link: Link) -> VideoPages:
        self._path = f"videos/{link.video_id}"
        response = await self._fetch(self._path)
        # The API's own refusal is JSON: it is about one video, and is no block.
        if response.status == 403 and response.body.startswith(b"{"):
            raise CutShortError(Outcome.LOGIN_REQUIRED, "the video is private, or has a password")
        response.require_content(if_missing=Outcome.GONE)
        video = response.json()
        policy = (video.get("commentsPolicy") or {}).get("id")
        self._is_closed = policy == _COMMENTS_DISABLED or video.get("commentsEnabled") is False
        self._context = {
            "video_id": link.video_id,
            "host": self.access.url.netloc.decode(),
            "creator": self._author_of(video),
        }
        channel = only(video["channel"], "name", "host", "displayName")
        body = {**only(video, *_VIDEO_FIELDS), "channel": channel}
        origin = self.access.address("/").rstrip("/")
        offers = offered_clips(video, self.access.settings.response_megabytes << 20)
        return VideoPages([self.access.page(VIDEO, link.url, body, origin=origin)], offers=offers)

    async def threads(self, cursor: str | None) -> ThreadPage:
        if self._is_closed:
            raise CutShortError(Outcome.CLOSED, "comments are turned off")
        start, path = int(cursor or 0), f"{self._path}/comment-threads"
        if_empty = Outcome.CAPPED if start else Outcome.BLOCKED
        answer = await self._get(path, if_empty, start=start, count=PAGE_SIZE, sort="-createdAt")
        rows = answer["data"]
        is_end = start + len(rows) >= answer["total"]
        if not rows and not is_end:
            raise CutShortError(Outcome.CAPPED, "the site withheld a page of comments")
        return ThreadPage(
            page=self._page(path, rows),
            # A deleted thread stays in the list, and may still have replies.
            threads=[
                Thread(self._key(row), row["totalReplies"], 0, from_iso(row["createdAt"]))
                for row in rows
            ],
            next_cursor=None if is_end else str(start + len(rows)),
            is_newest_first=True,
            advertised_count=answer.get("totalNotDeletedComments"),
        )

    async def replies(self, thread: Thread, known_ids: Set[str]) -> AsyncIterator[Page]:
        path = f"{self._path}/comment-threads/{thread.thread_id.rpartition('/')[2]}"
        nodes = list(_flattened([await self._get(path)], depth=1))
        yield self._page(path, [node["comment"] for node, _ in nodes[1:]])
        # Newer servers cut the tree short, and say how many children each comment really has.
        branches = deque(_cut_short(nodes))
        is_too_deep = False
        while branches:
            comment_id, depth = branches.popleft()
            if depth >= self.access.settings.reply_depth:
                is_too_deep = True
                continue
            path, start, total = f"{self._path}/comments/{comment_id}/replies", 0, 1
            while start < total:
                answer = await self._get(path, start=start, count=PAGE_SIZE)
                if not answer["data"]:
                    raise CutShortError(Outcome.CAPPED, "the site withheld a page of replies")
                nodes = list(_flattened(answer["data"], depth + 1))
                yield self._page(path, [node["comment"] for node, _ in nodes])
                branches.extend(branch for branch in _cut_short(nodes) if branch not in branches)
                start, total = start + len(answer["data"]), answer["total"]
        if is_too_deep:
            raise TooDeepError

    def _listing_query(self) -> tuple[str, dict[str, str]]:
        url, newest = self.access.url, {"sort": "-publishedAt"}
        kind, _, name = url.path.strip("/").partition("/")
        if kind in {"c", "a"}:
            return f"{'video-channels' if kind == 'c' else 'accounts'}/{name}/videos", newest
        if kind == "w":
            return f"video-playlists/{name.removeprefix('p/')}/videos", {}
        if kind == "search":
            return "search/videos", {"search": url.params.get("search", ""), **newest}
        sort = "-trending" if name == "trending" else url.params.get("sort", newest["sort"])
        is_local = name == "local" or url.params.get("scope") == "local"
        return "videos", {"sort": sort, **({"isLocal": "true"} if is_local else {})}

    async def _fetch(self, path: str, **parameters: Any) -> Response:
        return await self.access.get(self.access.address(f"/api/v1/{path}"), parameters)

    async def _get(self, path: str, if_empty: Outcome = Outcome.CAPPED, **parameters: Any) -> Any:
        response = await self._fetch(path, **parameters)
        response.require_content(if_empty=if_empty)
        return response.json()

    def _key(self, row: Payload) -> str:
        return comment_key(self.access.url.netloc.decode(), row["id"])

    def _author_of(self, row: Payload) -> str | None:
        account = row.get("account")
        return self.access.author_key(account and f"{account['name']}@{account['host']}")

    def _page(self, path: str, rows: list[Payload]) -> Page:
        kept = ("id", "threadId", "inReplyToCommentId", "createdAt", "isDeleted", "totalReplies")
        body = [
            {**only(row, *kept), "author": self._author_of(row), "text": _masked(row["text"])}
            for row in rows
        ]
        address = self.access.address(f"/api/v1/{path}")
        return self.access.page(COMMENTS, address, body, **self._context)


def _masked(text: str) -> str:
    # Comments from Mastodon and its kin are HTML, whose links name people. Local ones are not.
    is_html = text.startswith("<p>") or "<a href=" in text
    plain = text_of(storable(text)) if is_html else text
    return mask_text(_HANDLE.sub(MENTION_MASK, plain))


def _flattened(nodes: list[Payload], depth: int) -> Iterator[tuple[Payload, int]]:
    while nodes:
        yield from ((node, depth) for node in nodes)
        nodes, depth = [child for node in nodes for child in node["children"]], depth + 1


def _cut_short(nodes: list[tuple[Payload, int]]) -> list[tuple[int, int]]:
    return [
        (int(node["comment"]["id"]), depth)
        for node, depth in nodes
        if node.get("totalChildren", 0) > len(node["children"])
    ]
