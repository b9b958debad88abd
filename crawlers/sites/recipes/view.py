"""A page that a recipe describes, open in the browser. Nothing tells when such a page is ready."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any, TypeVar

from crawlers.access import Access
from crawlers.coverage import CutShortError
from crawlers.sites.recipes.schema import SCROLL, Recipe
from crawlers.web.tab import Gestures
from storage.records import Outcome

# How long a page with no request under way is given to show something new.
QUIET_SECONDS = 1.5

_NOTHING_AWAITED = re.compile("(?!)")
_GESTURES = Gestures(
    files(__package__).joinpath("gestures.js").read_text("utf-8"), _NOTHING_AWAITED
)

Found = TypeVar("Found")


class View:
    def __init__(self, access: Access, recipe: Recipe) -> None:
        self._access = access
        self._recipe = recipe

    async def open(self, url: str, if_missing: Outcome = Outcome.GONE) -> None:
        self.tab, document = await self._access.browse(url, _GESTURES)
        self.url = document.url
        document.require_content(if_missing=if_missing)
        await self.watch(lambda: self.tab.do("isLoaded"))
        await self.require_no_signal("blocked", "gone")

    async def watch(self, look: Callable[[], Awaitable[Found]]) -> Found:
        """What `look` finds once the page has loaded it, or its empty result if the page rests."""
        quiet_since = started = time.monotonic()
        while True:
            if await self.tab.settle():
                quiet_since = time.monotonic()
            found, now = await look(), time.monotonic()
            is_restless = now - started > 10 * self._access.settings.request_timeout_seconds
            if found or is_restless or now - quiet_since > QUIET_SECONDS:
                return found
            await asyncio.sleep(0.05)

    async def more(
        self, how: str, items: str, look: Callable[[], Awaitable[list[Any]]]
    ) -> list[Any]:
        """Scroll or click for more items. Empty at the end of the list; a failure is raised."""
        if how != SCROLL and not await self.tab.do("shows", how):
            return []
        self.tab.forget_attempts()
        await (self.tab.do("scroll", items) if how == SCROLL else self.tab.do("press", how))

        async def look_or_follow() -> list[Any]:
            # The button may be a link to another page.
            if address := self.tab.attempted_address:
                await self.open(address, if_missing=Outcome.CAPPED)
            return await look()

        if found := await self.watch(look_or_follow):
            return found
        await self.require_no_failure()
        if how != SCROLL and await self.tab.do("shows", how):
            raise CutShortError(Outcome.CAPPED, f"{how} is on the page, but brings nothing new")
        return []

    async def require_no_failure(self) -> None:
        await self.require_no_signal("blocked", "login_required", "closed")
        if self.tab.refusal:
            raise self.tab.refusal

    async def require_no_signal(self, *outcomes: str) -> None:
        for outcome, selector in self._recipe.signals.items():
            if outcome in outcomes and await self.tab.do("shows", selector):
                raise CutShortError(Outcome(outcome), f"the page shows {selector}")
