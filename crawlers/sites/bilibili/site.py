"""Bilibili's addresses, and what each will yield."""

import re

from httpx import URL

from crawlers.access import Access
from crawlers.sites.bilibili.ids import PLATFORM, video_key
from crawlers.sites.bilibili.reader import BilibiliReader
from crawlers.sites.contract import Reader, Site, Target
from crawlers.web.sessions import session_for
from storage.settings import Settings
from storage.watchlist import Source

_WWW = URL("https://www.bilibili.com")


class Bilibili(Site):
    name = PLATFORM
    domains = ("bilibili.com",)
    hosts = (*(f"{name}.bilibili.com" for name in ("www", "api", "space", "search")), "*.hdslb.com")
    login_url = "https://passport.bilibili.com/login"
    example_urls = (
        "www.bilibili.com/video/BV…, space.bilibili.com/ID or www.bilibili.com/v/popular/all"
    )

    def target(self, url: URL) -> Target | None:
        is_official = self.owns(url)
        if match := re.match(r"/(?:s/)?video/([^/]+)", url.path):
            alias = match[1]
        else:
            alias = url.params.get("bvid", "")
        if bvid := video_key(alias):
            return Target(
                "video", str((_WWW if is_official else url).join(f"/video/{bvid}/")), bvid
            )
        path = f"/space{url.path}" if url.host == "space.bilibili.com" else url.path
        if match := re.match(r"/space/(\d+)(?:/|$)", path):
            page = f"https://space.bilibili.com/{match[1]}/video" if is_official else match[0]
            return Target("creator", str(url.join(page.rstrip("/"))), match[1])
        if "keyword" in url.params:
            return Target("listing", str(url))
        if re.match(r"/(v/popular|bangumi/play/(ss|ep)\d+)", url.path):
            return Target("listing", str(url.copy_with(query=None)))
        return None

    def reader(self, access: Access) -> Reader:
        return BilibiliReader(access)

    def prospects(self, settings: Settings, source: Source) -> list[str]:
        if not self.owns(URL(source.url)):
            return ["Details, counters, comments and danmaku, as far as that host allows."]
        if not source.is_authorised:
            return [
                "Details and counters only: Bilibili's robots.txt is reported to bar its comments "
                "and danmaku."
                if source.kind == "video"
                else "Probably nothing: Bilibili's robots.txt is reported to bar its lists of "
                "videos. A video watched by its own address yields details and counters.",
                "With the site's or the rights holder's permission, add it with --authorised.",
            ]
        if session_for(settings, source) is None:
            return [
                "Details, counters, danmaku and about 3 comment threads a video.",
                "For all comments, sign in with your own account: reelpulse login bilibili",
            ]
        return ["Details, counters, comments and danmaku."]


SITE = Bilibili()
