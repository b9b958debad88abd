"""PeerTube's addresses, which have the same shapes on every instance."""

import re
from uuid import UUID

from base58 import b58decode_int
from httpx import URL

from crawlers.access import Access
from crawlers.sites.contract import Reader, Site, Target
from crawlers.sites.peertube.parsing import PLATFORM
from crawlers.sites.peertube.reader import PeerTubeReader
from storage.settings import Settings
from storage.watchlist import Source

_SHORT_DIGITS = "123456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"
_VIDEO = re.compile(
    r"/(?:w|videos/watch|videos/embed)/"
    rf"(?:([0-9a-fA-F]{{8}}(?:-[0-9a-fA-F]{{4}}){{4}}[0-9a-fA-F]{{8}})|([{_SHORT_DIGITS}]{{22}}))/?"
)


class PeerTube(Site):
    name = PLATFORM
    example_urls = "HOST/w/ID, HOST/c/CHANNEL or HOST/videos/trending"

    def owns(self, url: URL) -> bool:
        return _uuid_in(url) is not None or url.path.startswith("/video-channels/")

    def target(self, url: URL) -> Target | None:
        if uuid := _uuid_in(url):
            return Target("video", str(url.join(f"/videos/watch/{uuid}")), uuid)
        if match := re.match(r"/(?:c|video-channels)/([\w.-]+)(@[\w.:-]+)?", url.path):
            channel = match[1] + (match[2] or f"@{url.netloc.decode()}")
            return Target("creator", str(url.join(f"/c/{match[1]}{match[2] or ''}")), channel)
        # Videos belong to an account's channels, so an account has no creator's id.
        if match := re.match(r"/(?:a|accounts)/([\w.@:-]+)", url.path):
            return Target("creator", str(url.join(f"/a/{match[1]}")))
        if re.fullmatch(
            r"/(|search|w/p/[\w-]+|videos/(trending|local|recently-added|browse))", url.path
        ):
            return Target("listing", str(url))
        return None

    def reader(self, access: Access) -> Reader:
        return PeerTubeReader(access)

    def prospects(self, settings: Settings, source: Source) -> list[str]:
        return ["Details, counters and all comments. PeerTube has no danmaku or comment likes."]


def _uuid_in(url: URL) -> str | None:
    match = _VIDEO.fullmatch(url.path)
    if match is None:
        return None
    if match[1]:
        return match[1].lower()
    number = b58decode_int(match[2], _SHORT_DIGITS.encode())
    return str(UUID(int=number)) if number < 1 << 128 else None


SITE = PeerTube()
