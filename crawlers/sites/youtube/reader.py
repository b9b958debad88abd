"""Reads YouTube through the Data API. Each request costs one unit of the key's daily quota."""

from collections.abc import AsyncIterator, Set
from typing import Any

from crawlers.coverage import CutShortError
from crawlers.sites.contract import Link, Reader, Thread, ThreadPage, VideoPages
from crawlers.sites.values import Payload, from_iso, only
from crawlers.sites.youtube.parsing import COMMENTS, VIDEO
from crawlers.web.responses import Response, TooFastError
from storage.landing import Page
from storage.masking import mask_text
from storage.records import Outcome

API_HOST = "youtube.googleapis.com"
NO_KEY = "set youtube_api_key to a key of the YouTube Data API v3"

_REASONS = {
    "commentsDisabled": (Outcome.CLOSED, "comments are turned off"),
    "quotaExceeded": (Outcome.BLOCKED, "the key's daily quota is spent"),
    "dailyLimitExceeded": (Outcome.BLOCKED, "the key's daily quota is spent"),
    "forbidden": (Outcome.LOGIN_REQUIRED, "the key may not read this"),
    "playlistNotFound": (Outcome.GONE, "there is no such playlist"),
    "accessNotConfigured": (Outcome.LOGIN_REQUIRED, f"the API is off for this key: {NO_KEY}"),
    "keyInvalid": (Outcome.LOGIN_REQUIRED, f"the key was refused: {NO_KEY}"),
    "API_KEY_INVALID": (Outcome.LOGIN_REQUIRED, f"the key was refused: {NO_KEY}"),
}
_TOO_FAST = {"rateLimitExceeded", "userRateLimitExceeded"}
_SNIPPET_FIELDS = (
    *("title", "description", "publishedAt", "channelId", "channelTitle"),
    *("categoryId", "tags", "thumbnails"),
)


class YouTubeReader(Reader):
    async def list_videos(self) -> AsyncIterator[list[Link]]:
        playlist = self.access.url.params.get("list") or await self._uploads_playlist()
        asked = {"part": "contentDetails", "playlistId": playlist, "maxResults": 50}
        async for items in self._pages("playlistItems", asked):
            ids = [item["contentDetails"]["videoId"] for item in items]
            yield [Link(one, self.access.address(f"/watch?v={one}")) for one in ids]

    async def open_video(self, link: Link) -> VideoPages:
        asked = {"part": "snippet,statistics,contentDetails", "id": link.video_id}
        items = (await self._get("videos", asked))["items"]
        if not items:
            raise CutShortError(Outcome.GONE, "the video is deleted or private")
        video = items[0]
        creator = self.access.author_key(video["snippet"]["channelId"])
        self._context = {"video_id": link.video_id, "creator": creator}
        body = {
            **only(video, "id", "statistics"),
            "snippet": only(video["snippet"], *_SNIPPET_FIELDS),
            "contentDetails": only(video["contentDetails"], "duration"),
        }
        return VideoPages([self.access.page(VIDEO, link.url, body)])

    async def threads(self, cursor: str | None) -> ThreadPage:
        asked = {"part": "snippet,replies", "videoId": self._context["video_id"], "order": "time"}
        answer = await self._get("commentThreads", _in_plain_text(asked), cursor)
        rows, threads = [], []
        for item in answer["items"]:
            count = item["snippet"]["totalReplyCount"]
            top = {**self._scrub(item["snippet"]["topLevelComment"]), "totalReplyCount": count}
            shown = list(map(self._scrub, item.get("replies", {}).get("comments", ())))
            rows += [top, *shown]
            threads.append(Thread(top["id"], count, len(shown), from_iso(top["publishedAt"])))
        page = self._page("commentThreads", rows)
        return ThreadPage(page, threads, answer.get("nextPageToken"), is_newest_first=True)

    async def replies(self, thread: Thread, known_ids: Set[str]) -> AsyncIterator[Page]:
        asked = _in_plain_text({"part": "snippet", "parentId": thread.thread_id})
        async for items in self._pages("comments", asked, if_empty=Outcome.CAPPED):
            yield self._page("comments", list(map(self._scrub, items)))

    async def _uploads_playlist(self) -> str:
        channel_id = self.access.source.target_id
        which = {"id": channel_id} if channel_id else {"forHandle": self.access.url.path[1:]}
        answer = await self._get("channels", {"part": "contentDetails", **which})
        if not answer.get("items"):
            raise CutShortError(Outcome.GONE, "there is no such channel")
        return str(answer["items"][0]["contentDetails"]["relatedPlaylists"]["uploads"])

    async def _pages(
        self, resource: str, asked: Payload, if_empty: Outcome | None = None
    ) -> AsyncIterator[list[Payload]]:
        tokens: list[str | None] = [None]
        while True:
            answer = await self._get(resource, asked, tokens[-1], if_empty)
            yield answer["items"]
            token = answer.get("nextPageToken")
            if token is None:
                return
            if token in tokens:
                raise CutShortError(Outcome.CAPPED, "the site repeats a page")
            tokens.append(token)

    async def _get(
        self,
        resource: str,
        asked: Payload,
        token: str | None = None,
        if_empty: Outcome | None = None,
    ) -> Any:
        key = self.access.settings.youtube_api_key
        if key is None:
            raise CutShortError(Outcome.LOGIN_REQUIRED, NO_KEY)
        # In a header, the key stays out of addresses, and so out of logs and landed pages.
        headers = {"x-goog-api-key": key.get_secret_value().strip()}
        parameters = {**asked, "pageToken": token} if token else asked
        response = await self.access.get(self._address(resource), parameters, headers, _screen)
        for reason in _reasons_in(response):
            if reason in _REASONS:
                raise CutShortError(*_REASONS[reason])
        response.require_content(
            if_empty=if_empty or (Outcome.CAPPED if token else Outcome.BLOCKED)
        )
        return response.json()

    def _address(self, resource: str) -> str:
        return self.access.address(f"/youtube/v3/{resource}", f"https://{API_HOST}")

    def _scrub(self, comment: Payload) -> Payload:
        snippet = comment["snippet"]
        return {
            **only(comment, "id"),
            **only(snippet, "parentId", "publishedAt", "likeCount"),
            "author": self.access.author_key(snippet.get("authorChannelId", {}).get("value")),
            "text": mask_text(snippet["textDisplay"]),
        }

    def _page(self, resource: str, rows: list[Payload]) -> Page:
        return self.access.page(COMMENTS, self._address(resource), rows, **self._context)


def _in_plain_text(asked: Payload) -> Payload:
    return {**asked, "maxResults": 100, "textFormat": "plainText"}


def _reasons_in(response: Response) -> list[str]:
    if response.status == 200 or not response.body.lstrip().startswith(b"{"):
        return []
    error = response.json().get("error", {})
    return [one.get("reason") for one in (*error.get("details", ()), *error.get("errors", ()))]


def _screen(response: Response) -> None:
    if _TOO_FAST.intersection(_reasons_in(response)):
        raise TooFastError
