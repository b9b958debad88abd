"""AcFun's addresses, and what each will yield."""

import re

from httpx import URL

from crawlers.access import Access
from crawlers.sites.acfun.parsing import PLATFORM
from crawlers.sites.acfun.reader import AcFunReader
from crawlers.sites.contract import Reader, Site, Target
from storage.settings import Settings
from storage.watchlist import Source

_WWW = URL("https://www.acfun.cn")


class AcFun(Site):
    name = PLATFORM
    domains = ("acfun.cn",)
    hosts = ("*.acfun.cn", "*.aixifan.com", "*.yximgs.com")
    login_url = "https://www.acfun.cn/login/"
    example_urls = "www.acfun.cn/v/acID, www.acfun.cn/u/ID or www.acfun.cn/rank/list/"

    def target(self, url: URL) -> Target | None:
        origin = _WWW if self.owns(url) else url
        # The mobile site has the number in its query.
        if match := re.match(r"/v/(?:ac|\?ac=)([0-9]+)", url.raw_path.decode()):
            return Target("video", str(origin.join(f"/v/ac{match[1]}")), match[1])
        if match := re.match(r"/u/([0-9]+)", url.path):
            return Target("creator", str(origin.join(match[0])), match[1])
        if url.path.startswith("/rank/list"):
            return Target("listing", str(origin.join(url.raw_path.decode())))
        return None

    def reader(self, access: Access) -> Reader:
        return AcFunReader(access)

    def prospects(self, settings: Settings, source: Source) -> list[str]:
        return [
            "Details, counters, comments and danmaku, as far as robots.txt allows.",
            f"See what that is today: reelpulse probe {source.url}",
        ]


SITE = AcFun()
