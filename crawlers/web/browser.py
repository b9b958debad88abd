"""Keeps one tab ready, starting Chromium only when a reader first needs it."""

from contextlib import AsyncExitStack, suppress
from pathlib import Path

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from crawlers.web.chromium import launch
from crawlers.web.fetcher import USER_AGENT, Fetcher
from crawlers.web.tab import BrowserCrashError, Tab
from storage.settings import Settings

# Playwright remembers every request until its context closes.
PAGES_PER_CONTEXT = 100


class Tabs:
    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self._settings = settings
        self._fetcher = fetcher
        self._cleanup = AsyncExitStack()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        # By session, so that signed-in and signed-out visits share no cookie.
        self._open: dict[Path | None, tuple[BrowserContext, Tab]] = {}

    async def get(self, session: Path | None) -> Tab:
        if session in self._open:
            context, tab = self._open[session]
            if tab.is_sound and tab.pages_opened < PAGES_PER_CONTEXT:
                return tab
            del self._open[session]
            with suppress(Error):  # It may have died with its browser.
                await context.close()
        browser = await self._running_browser()
        try:
            context = await browser.new_context(
                user_agent=f"Mozilla/5.0 (compatible; {USER_AGENT}) Chrome/{browser.version}",
                storage_state=session,
                locale="zh-CN",
                service_workers="block",
                accept_downloads=False,
            )
            tab = await Tab.create(context, self._fetcher, self._settings.request_timeout_seconds)
        except Error:  # Its message can quote the session's cookies.
            raise BrowserCrashError from None
        self._open[session] = context, tab
        return tab

    def abandon(self) -> None:
        for _, tab in self._open.values():
            tab.abandon()

    async def close(self) -> None:
        self.abandon()
        await self._cleanup.aclose()

    async def _running_browser(self) -> Browser:
        if self._playwright is None:
            self._playwright = await self._cleanup.enter_async_context(async_playwright())
        if self._browser is None or not self._browser.is_connected():
            self._browser = await launch(self._playwright, self._settings, for_person=False)
            self._cleanup.push_async_callback(self._browser.close)
        return self._browser
