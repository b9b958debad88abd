"""YouTube's addresses, and what each will yield."""

import re

from httpx import URL

from crawlers.access import Access
from crawlers.sites.contract import Reader, Site, Target
from crawlers.sites.youtube.parsing import PLATFORM
from crawlers.sites.youtube.reader import API_HOST, NO_KEY, YouTubeReader
from storage.connections import LOOPBACK
from storage.settings import Settings
from storage.watchlist import Source

_WWW = URL("https://www.youtube.com")


class YouTube(Site):
    name = PLATFORM
    domains = ("youtube.com", "youtu.be")
    hosts = (API_HOST,)
    file_hosts = ("i.ytimg.com",)
    example_urls = "youtube.com/watch?v=ID, youtube.com/shorts/ID or youtube.com/channel/UC…"

    def target(self, url: URL) -> Target | None:
        # The key is sent to whatever stands in for the site, so that must be on this machine.
        if not self.owns(url) and url.host not in {LOOPBACK, "localhost"}:
            return None
        origin = _WWW if self.owns(url) else url
        path = f"/shorts{url.path}" if url.host == "youtu.be" else url.path
        in_path = re.fullmatch(r"/(?:shorts|live|embed)/([^/]+)/?", path)
        video_id = in_path[1] if in_path else url.params.get("v", "")
        if re.fullmatch(r"[A-Za-z0-9_-]{11}", video_id):
            return Target("video", str(origin.join(f"/watch?v={video_id}")), video_id)
        if match := re.match(r"/channel/(UC[\w-]{22})(?=/|$)|/@[\w.·-]+", path):
            return Target("creator", str(origin.join(match[0])), match[1])
        if re.fullmatch(r"[\w-]+", playlist := url.params.get("list", "")):
            return Target("listing", str(origin.join(f"/playlist?list={playlist}")))
        return None

    def reader(self, access: Access) -> Reader:
        return YouTubeReader(access)

    def prospects(self, settings: Settings, source: Source) -> list[str]:
        if settings.youtube_api_key is None:
            return [f"Nothing yet: {NO_KEY}, for details, counters and all comments."]
        return ["Details, counters and all comments, within the key's daily quota. No dislikes."]


SITE = YouTube()
