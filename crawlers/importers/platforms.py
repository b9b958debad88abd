"""Finds the site and the video that rows belong to, under the keys that the crawlers use."""

import re
from pathlib import Path
from typing import NamedTuple

from crawlers.importers.layout import Layout
from crawlers.importers.options import ImportOptions
from crawlers.importers.values import parse_id, tidy
from crawlers.importers.vocabulary import AID_NAMES
from crawlers.sites.bilibili.ids import video_key
from storage.errors import ReelpulseError
from storage.masking import storable

OTHER = "other"

_SITE_WORDS = {
    "bilibili": r"bilibili|(?<![a-z])bili(?![a-z])|b站|哔哩|b23\.tv",
    "douyin": "douyin|抖音",
    "youtube": "youtube|油管",
    "acfun": "acfun|a站",
    "peertube": "peertube",
}
# Each group is named after its site, and holds the video's id.
_VIDEO_ADDRESS = re.compile(
    r"""(?<![A-Za-z0-9])(?P<bilibili>BV1[0-9A-Za-z]{9}(?![A-Za-z0-9])|av\d{3,16}\b)
    | douyin\.com/(?:\S*?modal_id=|(?:share/)?(?:video|note)/)(?P<douyin>\d+)
    | (?:youtu\.be/|youtube\.com/(?:shorts/|live/|embed/|watch\?(?:\S*?&)?v=))(?P<youtube>[\w-]+)
    | (?:acfun\.cn/v/ac|^ac(?=\d+$))(?P<acfun>\d+)
    | /(?:videos/watch|w)/(?P<peertube>[0-9a-f]{8}-[0-9a-f-]{27})
    """,
    re.VERBOSE | re.ASCII,
)
_PART = re.compile(r"BV1\w{9}(?:_p|/?\?p=)(\d{1,4})")
# yt-dlp ends a file's name with the id.
_BRACKETED_YOUTUBE_ID = re.compile(r"\[([\w-]{11})\]", re.ASCII)
_SUFFIXES = re.compile(r"(\.(gz|csv|tsv|txt|xlsx?|jsonl?|ndjson|xml|pb|so|info))+$", re.IGNORECASE)

# Columns that only the marts have. An export of them holds keys, never aliases.
_OWN_EXPORT_KEYS = {"modelversion", "workid", "viewgain"}
_BILIBILI_KEYS = "bvid bv号 av号 rpid dmid midhash 弹幕池 videodanmaku videocoincount"
# Sets of columns that only one site's exports have.
_SIGNATURES = [
    ("douyin", {"awemeid"}),
    ("youtube", {"cid", "votes"}),
    ("acfun", {"dougaid"}),
    *(("bilibili", {key}) for key in _BILIBILI_KEYS.split()),
]


class VideoKey(NamedTuple):
    platform: str
    video_id: str
    part: int | None = None


def platform_named(name: str) -> str:
    """Our name for a site. One that we do not crawl keeps its own, in lower case."""
    name = storable(name).strip().lower()
    short_names = {"dy": "douyin", "yt": "youtube"}
    return next(iter(_sites_in(name)), short_names.get(name, name))


def bare_name(path: Path) -> str:
    return storable(_SUFFIXES.sub("", path.name) or path.name)


def _sites_in(text: str) -> list[str]:
    return [site for site, words in _SITE_WORDS.items() if re.search(words, text, re.IGNORECASE)]


class VideoKeys:
    """Takes the flags first, then a row's cells, the header, and the sheet's or file's name."""

    def __init__(
        self,
        path: Path,
        sheet: str | None,
        stand_in_name: str | None,
        layout: Layout,
        options: ImportOptions,
    ) -> None:
        self._options = options
        self._file_name = bare_name(path)
        self._stand_in_name = stand_in_name or self._file_name
        self._surroundings = f"{sheet or ''} {self._file_name} {path.absolute().parent.name}"
        self._platform = _platform_of_header(layout, options) or _platform_of_name(self._file_name)
        # A column such as `episode` has numbers too, and they are no aids.
        aid_names = f"{AID_NAMES} videoid 视频id".split()
        is_own_export = any(column.key in _OWN_EXPORT_KEYS for column in layout.columns)
        self._digits_are_aids = bool(options.video) or (
            layout.key("video_id") in aid_names and not is_own_export
        )
        self._overridden: dict[str, str] = {}
        # The video that was made up from the file's name, if any row needed one.
        self.stand_in: VideoKey | None = None

    def key(self, platform_cell: str, video_cell: str, part_id: str = "") -> VideoKey:
        stated = platform_named(self._flag_or("platform", platform_cell, self._options.platform))
        video = self._flag_or("video_id", video_cell, self._options.video)
        if found := self._addressed(video, stated):
            return found
        platform = stated or self._platform or _platform_of_link(video) or OTHER
        if video_id := parse_id(video):
            is_alias = platform == "bilibili" and (self._digits_are_aids or not video_id.isdigit())
            return VideoKey(platform, (is_alias and video_key(video_id)) or video_id)
        if found := self._addressed(self._surroundings, stated):
            return found
        if platform == "youtube" and (bracketed := _BRACKETED_YOUTUBE_ID.search(self._file_name)):
            return VideoKey(platform, bracketed[1])
        self.stand_in = VideoKey(platform, parse_id(part_id) or self._stand_in_name)
        return self.stand_in

    def _flag_or(self, field: str, cell: str, flag: str | None) -> str:
        """A flag may rename what a column names, but never merges several into one."""
        cell = cell.strip() if tidy(cell) else ""
        if flag and cell and self._overridden.setdefault(field, cell) != cell:
            noun = field.removesuffix("_id")
            raise ReelpulseError(
                f"it names more than one {noun}: leave out --{noun}, "
                f"or add --column {field}= to make them one."
            )
        return flag or cell

    @staticmethod
    def _addressed(text: str, stated_platform: str) -> VideoKey | None:
        match = _VIDEO_ADDRESS.search(text[:2000])
        if not match or not (site := match.lastgroup) or stated_platform not in {"", site}:
            return None
        if site != "bilibili":
            return VideoKey(site, match[site])
        part = _PART.search(text)
        return VideoKey(site, video_key(match[site]) or match[site], int(part[1]) if part else None)


def _platform_of_header(layout: Layout, options: ImportOptions) -> str | None:
    keys = {column.key for column in layout.columns}
    if "noteid" in keys and "platform" not in layout.fields and not options.platform:
        raise ReelpulseError(
            "its note_id column comes from Xiaohongshu, Weibo or Tieba, which Reelpulse does not "
            "cover: to import it all the same, add --platform with the site's name."
        )
    for platform, signature in _SIGNATURES:
        if signature <= keys:
            return platform
    videos = layout.fields["video_id"].examples if "video_id" in layout.fields else []
    # MediaCrawler gives Kuaishou's comments the same columns, but its ids are not numbers.
    if {"lastmodifyts", "videoid"} <= keys and any(video.strip().isdigit() for video in videos):
        return "bilibili"
    addresses = (
        _VIDEO_ADDRESS.search(column.examples[0])
        for column in layout.columns
        if column.examples and re.search("url|link|链接", column.key)
    )
    return next((address.lastgroup for address in addresses if address), None)


def _platform_of_link(video: str) -> str | None:
    """A short link hides its video, but not its site."""
    host = re.match(r"https?://[^/]+", video)
    return _platform_of_name(host[0]) if host else None


def _platform_of_name(file_name: str) -> str | None:
    if address := _VIDEO_ADDRESS.search(file_name):
        return address.lastgroup
    sites = _sites_in(file_name)
    return sites[0] if len(sites) == 1 else None
