"""The sample site's pages and the requests that they make."""

import json
import math
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from html import escape
from importlib.resources import files
from zoneinfo import ZoneInfo

from crawlers.sample_site.model import DAY, SampleVideo
from crawlers.sample_site.payloads import Snapshot
from crawlers.sample_site.posters import poster_of
from crawlers.sample_site.server import LoopbackSite, Reply, Request
from crawlers.sample_site.story import RIVAL, STUDIO, story_videos
from crawlers.sites.bilibili.ids import PLATFORM, video_key
from crawlers.sites.bilibili.segments import SEGMENT_SECONDS
from crawlers.sites.values import Payload
from storage.watchlist import Source

# The default pace is for other people's servers.
QUICK_SETTINGS = {"requests_per_second": 200, "crawl_shards": 1}
SESSION_COOKIE = "SESSDATA=sample-session"
VIDEOS_A_PAGE = 30

_ZONE = ZoneInfo("Asia/Shanghai")
_FILES = files(__package__)
_NOT_FOUND = {"error": {"code": 404, "trueCode": -404}}


class SampleSite(LoopbackSite):
    """Serves its own story, or the videos given, as they stand at the end of a chosen day."""

    def __init__(
        self,
        first_day: date | None = None,
        videos: Iterable[SampleVideo] | None = None,
        port: int = 0,
    ) -> None:
        super().__init__(port)
        self.first_day = first_day or datetime.now(_ZONE).date()
        self.start = int(datetime.combine(self.first_day, time(), _ZONE).timestamp())
        self.videos = list(story_videos(self.start) if videos is None else videos)
        self._routes: dict[str, Callable[..., Reply]] = {
            r"/video/(\w+)/?": self._video_page,
            r"/(?:space/\d+|v/popular/all)?/?": lambda request: _page("示例站", "listing.js"),
            r"/login": self._sign_in,
            r"/static/(video\.js|listing\.js|site\.css)": _static_file,
            r"/posters/(\d+)\.jpg": _poster,
            r"/x/space/wbi/arc/search": self._creator_videos,
            r"/x/web-interface/popular": self._popular_videos,
            r"/x/v2/reply/wbi/main": self._threads,
            r"/x/v2/reply/reply": self._replies,
            r"/x/v2/dm/wbi/web/seg\.so": self._segment,
        }
        self.advance_to(0)

    def advance_to(self, day_number: int) -> None:
        """Show everything up to the end of a day, and any change made to `videos`."""
        now = self.start + (day_number + 1) * DAY - 1
        shown = sorted(
            (one for one in self.videos if one.posted <= now), key=lambda one: -one.posted
        )
        self._shown = {video.aid: Snapshot(video, now, day_number) for video in shown}
        self._aids = {video.bvid: video.aid for video in shown}
        self._parts = {
            video.cid(part): (video.aid, part)
            for video in shown
            for part in range(1, len(video.part_seconds) + 1)
        }

    def sources(self) -> list[Source]:
        """What the story's studio would watch: its own page and its rival's."""
        return [
            Source(
                url=f"{self.url}/space/{creator.mid}",
                site=PLATFORM,
                platform=PLATFORM,
                kind="creator",
                target_id=str(creator.mid),
                is_own=creator is STUDIO,
            )
            for creator in (STUDIO, RIVAL)
        ]

    def respond(self, request: Request) -> Reply:
        for pattern, route in self._routes.items():
            if match := re.fullmatch(pattern, request.path):
                return route(request, *match.groups())
        return super().respond(request)

    def _video_page(self, request: Request, alias: str) -> Reply:
        aid = self._aids.get(video_key(alias) or "")
        if aid is None:
            return _page("视频不见了", "video.js", _NOT_FOUND)
        snapshot = self._shown[aid]
        related = [self._shown[one].card() for one in snapshot.video.related if one in self._shown]
        state = snapshot.state(related)
        if snapshot.video.has_poster:
            state["videoData"]["pic"] = f"{self.url}/posters/{aid}.jpg"
        return _page(snapshot.video.title, "video.js", state)

    def _sign_in(self, request: Request) -> Reply:
        cookie = f"{SESSION_COOKIE}; Path=/; HttpOnly"
        return Reply(status=302, headers={"Location": "/", "Set-Cookie": cookie})

    def _creator_videos(self, request: Request) -> Reply:
        mid, number = int(request.parameters["mid"]), int(request.parameters["pn"])
        owned = [one for one in self._shown.values() if one.video.creator.mid == mid]
        page = {"pn": number, "ps": VIDEOS_A_PAGE, "count": len(owned)}
        return _success({"list": {"vlist": _cards(owned, number)}, "page": page})

    def _popular_videos(self, request: Request) -> Reply:
        number, shown = int(request.parameters["pn"]), list(self._shown.values())
        no_more = number * VIDEOS_A_PAGE >= len(shown)
        return _success({"list": _cards(shown, number), "no_more": no_more})

    def _threads(self, request: Request) -> Reply:
        asked = request.parameters
        offset = json.loads(asked["pagination_str"])["offset"]
        is_signed_in = SESSION_COOKIE in request.headers.get("cookie", "")
        snapshot = self._shown[int(asked["oid"])]
        return _success(snapshot.threads(int(asked["mode"]), offset, is_signed_in=is_signed_in))

    def _replies(self, request: Request) -> Reply:
        aid, root, number = (int(request.parameters[name]) for name in ("oid", "root", "pn"))
        return _success(self._shown[aid].replies(root, number))

    def _segment(self, request: Request) -> Reply:
        aid, part = self._parts[int(request.parameters["oid"])]
        index, snapshot = int(request.parameters["segment_index"]), self._shown[aid]
        if index > math.ceil(snapshot.video.part_seconds[part - 1] / SEGMENT_SECONDS):
            return Reply(status=304)
        return Reply(snapshot.segment(part, index), content_type="application/octet-stream")


def _cards(snapshots: list[Snapshot], number: int) -> list[Payload]:
    return [one.card() for one in snapshots[(number - 1) * VIDEOS_A_PAGE : number * VIDEOS_A_PAGE]]


def _success(data: Payload) -> Reply:
    return Reply.of_json({"code": 0, "message": "OK", "ttl": 1, "data": data})


def _poster(request: Request, aid: str) -> Reply:
    return Reply(poster_of(int(aid)), content_type="image/jpeg")


def _static_file(request: Request, name: str) -> Reply:
    content_type = "text/css" if name.endswith(".css") else "text/javascript"
    return Reply(
        _FILES.joinpath("static", name).read_bytes(),
        content_type=f"{content_type}; charset=utf-8",
        headers={"Cache-Control": "max-age=3600"},
    )


def _page(title: str, script: str, state: Payload | None = None) -> Reply:
    embedded = json.dumps(state or {}).replace("<", "\\u003c")
    return Reply(
        f"""<!DOCTYPE html>
<html lang="zh-CN">
<meta charset="utf-8">
<title>{escape(title)}</title>
<link rel="stylesheet" href="/static/site.css">
<header><a href="/">示例站</a> Every video, person and comment here is invented.</header>
<h1>{escape(title)}</h1>
<main></main>
<script>window.__INITIAL_STATE__={embedded};document.currentScript.remove();</script>
<script src="/static/{script}"></script>
</html>"""
    )
