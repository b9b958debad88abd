"""What a site's adapter provides. Pacing, rules, retries, budgets and memory are the engine's."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Set
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from httpx import URL

    from crawlers.access import Access
    from crawlers.coverage import CutShortError
    from storage.landing import Page
    from storage.records import MediaKind
    from storage.settings import Settings
    from storage.watchlist import Source


class Target(NamedTuple):
    """What an address points at."""

    kind: Literal["video", "creator", "listing"]
    url: str
    target_id: str | None = None


class Link(NamedTuple):
    video_id: str
    url: str
    # Where the listing names it and the video's page may not.
    category: str | None = None


class Offer(NamedTuple):
    """A file that the site shows or offers for download. A stream is never one."""

    kind: MediaKind
    url: str
    byte_count: int | None = None


class Thread(NamedTuple):
    thread_id: str
    # Replies at every depth.
    reply_count: int
    # Those that came with the thread.
    shown_count: int
    posted_at: datetime | None

    @property
    def has_more(self) -> bool:
        return self.reply_count > self.shown_count


@dataclass(frozen=True)
class VideoPages:
    # Together they parse to the video and its counters.
    pages: list[Page]
    related: list[Link] = field(default_factory=list)
    # The poster needs no offer: the video's record names it.
    offers: list[Offer] = field(default_factory=list)


@dataclass(frozen=True)
class ThreadPage:
    page: Page
    # In the site's order, with pinned ones first.
    threads: list[Thread]
    # None at the end of the list.
    next_cursor: str | None
    is_newest_first: bool
    advertised_count: int | None = None
    # The site shows this page before the list proper, in which its threads come again.
    is_preview: bool = False
    # Why nothing beyond this page can be had.
    wall: CutShortError | None = None


class TooDeepError(Exception):
    """A thread goes on below `reply_depth`."""


class Reader(ABC):
    """Reads one listing or one video. Its pages are scrubbed; the engine lands them."""

    # How many pages of threads may be listed before their replies must be read.
    pages_in_reach = 200
    # A count such as "1.2万" stands still while comments arrive.
    is_count_rounded = False

    def __init__(self, access: Access) -> None:
        self.access = access

    @abstractmethod
    def list_videos(self) -> AsyncIterator[list[Link]]:
        """The videos on the source's page, a page of them at a time."""

    @abstractmethod
    async def open_video(self, link: Link) -> VideoPages: ...

    @abstractmethod
    async def threads(self, cursor: str | None) -> ThreadPage:
        """The first page, or the one at a cursor, which may be from an earlier night."""

    def drop_threads(self) -> None:
        """No replies of the threads listed so far will be asked for."""
        return

    async def replies(self, thread: Thread, known_ids: Set[str]) -> AsyncIterator[Page]:
        """A thread's replies, a request at a time. Pages of known replies may be skipped."""
        return
        yield

    async def danmaku(self, part: int, known_ids: Set[str]) -> AsyncIterator[Page]:
        """The danmaku of a part (from 1), without the known ones."""
        return
        yield


class Site(ABC):
    name: str
    # An address under one of these is the site's.
    domains: tuple[str, ...] = ()
    # Patterns of the hosts that the site's pages and data come from.
    hosts: tuple[str, ...] = ()
    # Further hosts, from which only posters and offered files are taken.
    file_hosts: tuple[str, ...] = ()
    login_url: str | None = None
    # For the message that refuses an address.
    example_urls: str

    @abstractmethod
    def target(self, url: URL) -> Target | None:
        """What an address points at, or None if it is no video, creator or listing."""

    @abstractmethod
    def reader(self, access: Access) -> Reader: ...

    @abstractmethod
    def prospects(self, settings: Settings, source: Source) -> list[str]:
        """What a source will yield and how to get more, in sentences."""

    def owns(self, url: URL) -> bool:
        """Whether an address is this site's, without being told so."""
        return any(url.host == host or url.host.endswith(f".{host}") for host in self.domains)
