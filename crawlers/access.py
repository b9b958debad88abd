"""What a reader may use while it reads one source."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx

from crawlers.night import Night
from crawlers.sites import site_named
from crawlers.sites.contract import Reader, Site
from crawlers.sites.values import id_of
from crawlers.web.browser import Tabs
from crawlers.web.fetcher import Fetcher, Scope, Screen
from crawlers.web.hosts import Hosts
from crawlers.web.responses import Response
from crawlers.web.sessions import session_for
from crawlers.web.tab import Gestures, Tab
from storage.landing import Page
from storage.masking import Pseudonyms
from storage.settings import Settings
from storage.watchlist import Source


class Equipment(AbstractAsyncContextManager["Equipment"]):
    """What one process shares among all its sources."""

    def __init__(self, settings: Settings, night: Night, hosts: Hosts) -> None:
        self.settings = settings
        self.night = night
        self.hosts = hosts
        self.pseudonyms = Pseudonyms(settings)
        self.fetcher = Fetcher(settings, hosts)
        self.tabs = Tabs(settings, self.fetcher)

    async def __aexit__(self, *exception: object) -> None:
        await self.tabs.close()
        await self.fetcher.close()


@dataclass(frozen=True)
class Access:
    equipment: Equipment
    source: Source

    @property
    def settings(self) -> Settings:
        return self.equipment.settings

    @cached_property
    def site(self) -> Site:
        return site_named(self.settings, self.source.site)

    @cached_property
    def url(self) -> httpx.URL:
        return httpx.URL(self.source.url)

    @cached_property
    def is_official(self) -> bool:
        """False for a mirror or a stand-in, such as the sample site, which is one host alone."""
        return self.site.owns(self.url)

    @cached_property
    def scope(self) -> Scope:
        host = self.url.netloc.decode()
        if self.is_official and self.site.hosts:
            return Scope(self.site.name, (host, *self.site.hosts), self.source.is_authorised)
        return Scope(host, (host,), self.source.is_authorised)

    def reader(self) -> Reader:
        return self.site.reader(self)

    def address(self, path: str, official_origin: str | None = None) -> str:
        """A path on the source's host, or on the host that serves it for the site proper."""
        origin = official_origin if self.is_official and official_origin else self.url
        return str(httpx.URL(origin).join(path))

    async def get(
        self,
        url: str,
        parameters: dict[str, Any],
        headers: dict[str, str] | None = None,
        screen: Screen | None = None,
    ) -> Response:
        request = httpx.Request("GET", url, params=parameters, headers=headers)
        return await self.equipment.fetcher.fetch(self.scope, request, screen)

    async def require_permission(self, url: str) -> None:
        await self.equipment.fetcher.require_permission(self.scope, httpx.URL(url))

    async def browse(self, url: str, gestures: Gestures) -> tuple[Tab, Response]:
        await self.require_permission(url)
        tab = await self.equipment.tabs.get(session_for(self.settings, self.source))
        return tab, await tab.open(self.scope, url, gestures)

    def author_key(self, user_id: object) -> str | None:
        if (known_id := id_of(user_id)) is None:
            return None
        return self.equipment.pseudonyms.author_key(self.source.platform, known_id)

    def page(self, kind: str, address: str, body: Any, **context: Any) -> Page:
        now = self.equipment.night.now()
        return Page(kind=kind, source=address, fetched_at=now, body=body, context=context)
