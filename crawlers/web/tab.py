"""A browser tab whose every request passes through the fetcher.

The page builds its own requests. Those that carry data wait here until a reader takes them, so
nothing unwanted is sent, and a body is in our hands before the page can navigate away from it.
"""

import asyncio
import json
import re
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Self

import httpx
from playwright.async_api import BrowserContext, CDPSession, Error

from crawlers.coverage import CutShortError
from crawlers.web.calls import Call, call_of, cancellation, fulfilment
from crawlers.web.fetcher import MOST_REDIRECTS, Fetcher, Scope, Screen
from crawlers.web.responses import Response
from storage.records import Outcome

_HELPERS = files(__package__).joinpath("gestures.js").read_text("utf-8")
_ASSETS = {"Script", "Stylesheet"}
_CALLS = {"XHR", "Fetch", "Preflight"}
_MOST_ASSET_BYTES = 64 << 20


class BrowserCrashError(Exception):
    """The browser or the tab died. The work is worth trying again in a new one."""


@dataclass(frozen=True)
class Gestures:
    """A site's script of named actions, and the addresses whose requests wait to be taken."""

    script: str
    awaited: re.Pattern[str]

    def awaits(self, call: Call) -> bool:
        return bool(self.awaited.search(call.request.url.path))


class Tab:
    """Make one with `Tab.create`."""

    def __init__(self, session: CDPSession, frame_id: str, fetcher: Fetcher, patience: float):
        self.is_sound = True
        self.pages_opened = 0
        # The last of the page's own requests that failed, and where it last tried to navigate.
        self.refusal: CutShortError | None = None
        self.attempted_address: str | None = None
        self._session = session
        self._frame_id = frame_id
        self._fetcher = fetcher
        self._patience = patience
        self._assets: dict[httpx.URL, Response] = {}
        self._errands: set[asyncio.Task[Any]] = set()
        self._relays: set[asyncio.Task[Any]] = set()
        self._news = asyncio.Event()
        self._waiting: list[Call] = []
        self._document: tuple[Call, Response] | None = None
        self._destination: httpx.URL | None = None
        self._is_shown = False
        self._crash: asyncio.Future[None] = asyncio.Future()

    @classmethod
    async def create(cls, context: BrowserContext, fetcher: Fetcher, patience: float) -> Self:
        page = await context.new_page()
        session = await context.new_cdp_session(page)
        tree = await session.send("Page.getFrameTree")
        tab = cls(session, tree["frameTree"]["frame"]["id"], fetcher, patience)
        page.on("crash", tab._on_crash)
        page.on("close", tab._on_crash)
        session.on("Fetch.requestPaused", tab._on_request)
        await session.send("Fetch.enable")
        return tab

    def abandon(self) -> None:
        """Stop all that the page in the tab is doing on the network."""
        self._is_shown = False
        for relay in self._relays:
            relay.cancel()

    async def open(self, scope: Scope, url: str, gestures: Gestures) -> Response:
        """Navigate, and return the document. The page runs only once a gesture needs it."""
        self.abandon()
        if self._document:
            await self._tell("Fetch.failRequest", **cancellation(self._document[0].request_id))
        self._scope, self._gestures = scope, gestures
        self._document = self.refusal = self.attempted_address = None
        self._waiting = []
        self.pages_opened += 1
        self._destination = httpx.URL(url)
        self._navigation = self._start(self._tell("Page.navigate", url=url), self._errands)
        for _ in range(MOST_REDIRECTS + 1):
            call = await self._wait_for(lambda call: True, "to open")
            try:
                response = await self._fetcher.fetch(scope, call.request, follows_redirects=False)
                if response.redirect:
                    await self._fetcher.require_permission(scope, response.redirect)
            except CutShortError:
                self._refuse(call.request_id)
                raise
            if response.redirect is None:
                self._document = call, response
                return response
            self._destination = response.redirect
            await self.answer(call, response)
        self.is_sound = False
        raise CutShortError(Outcome.CAPPED, f"{url} redirects without end")

    async def do(self, gesture: str, *arguments: Any) -> Any:
        """Run one of the site's gestures in the page, and return its result."""
        await self._show()
        call = f"gestures.{gesture}(...{json.dumps(arguments)})"
        script = f"(async () => {{{_HELPERS}\n{self._gestures.script}\nreturn {call};}})()"
        reply = await self._send(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in reply:
            cause = reply["result"].get("description", "").partition("\n")[0]
            raise CutShortError(Outcome.UNPARSEABLE, f"the page could not be worked ({cause})")
        return reply["result"].get("value")

    async def provoke(self, wanted: Callable[[Call], bool], gesture: str, *arguments: Any) -> Call:
        """Repeat a gesture until the page makes the wanted request."""
        await self._show()
        return await self._wait_for(wanted, gesture, lambda: self.do(gesture, *arguments))

    async def fetch(self, call: Call, screen: Screen | None = None) -> Response:
        """Send a request of the page's. The page goes on waiting until it is answered."""
        return await self._fetcher.fetch(self._scope, call.request, screen)

    async def relay(self, call: Call, screen: Screen | None = None) -> Response:
        response = await self.fetch(call, screen)
        await self.answer(call, response)
        return response

    async def answer(self, call: Call, response: Response) -> None:
        await self._tell("Fetch.fulfillRequest", **fulfilment(call, response))

    async def settle(self) -> bool:
        """Wait for the requests that the page has under way, and say whether it had any."""
        await self._show()
        if was_busy := bool(self._relays):
            await asyncio.wait(self._relays)
        self._raise_if_stopped()
        return was_busy

    def forget_attempts(self) -> None:
        self._raise_if_stopped()
        self.refusal = self.attempted_address = None

    async def _show(self) -> None:
        if self._document:
            (call, response), self._document = self._document, None
            self._is_shown = True
            await self.answer(call, response)
            await self._within_patience(self._navigation)

    async def _wait_for(
        self,
        wanted: Callable[[Call], bool],
        purpose: str,
        nudge: Callable[[], Coroutine[Any, Any, Any]] | None = None,
    ) -> Call:
        started = busy_at = nudge_at = time.monotonic()
        interval = 0.25
        while (call := next(filter(wanted, self._waiting), None)) is None:
            self._raise_if_stopped()
            now = time.monotonic()
            # Time spent queueing for the host's budget is not the page's fault.
            busy_at = now if self._relays else busy_at
            if now - busy_at > self._patience or now - started > 10 * self._patience:
                detail = f"the page made no request when asked {purpose}"
                raise self.refusal or CutShortError(Outcome.UNPARSEABLE, detail)
            if nudge and now >= nudge_at:
                await nudge()
                nudge_at, interval = time.monotonic() + interval, min(2 * interval, 2)
                continue
            self._news.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(0.1):
                    await self._news.wait()
        self._waiting.remove(call)
        return call

    def _raise_if_stopped(self) -> None:
        if self._crash.done():
            raise BrowserCrashError
        if self.refusal and self.refusal.outcome is Outcome.BLOCKED:
            raise self.refusal

    def _on_crash(self, _page: object) -> None:
        self.is_sound = False
        if not self._crash.done():
            self._crash.set_result(None)

    def _on_request(self, event: dict[str, Any]) -> None:
        kind, call = event["resourceType"], call_of(event)
        if call is None:
            self._refuse(event["requestId"])
        elif kind == "Document" and event["frameId"] == self._frame_id:
            # The page that is being left may be trying to go somewhere of its own.
            if self._destination and call.is_for(self._destination):
                self._destination = None
                self._hold(call)
            else:
                self.attempted_address = str(call.request.url)
                self._refuse(call.request_id)
        elif not self._is_shown or kind not in _ASSETS | _CALLS:
            self._refuse(call.request_id)
        elif call.request.method != "OPTIONS" and self._gestures.awaits(call):
            self._hold(call)
        else:
            self._start(self._relay_unasked(call, is_asset=kind in _ASSETS), self._relays)

    def _hold(self, call: Call) -> None:
        self._waiting.append(call)
        self._news.set()

    def _refuse(self, request_id: str) -> None:
        self._start(self._tell("Fetch.failRequest", **cancellation(request_id)), self._errands)

    async def _relay_unasked(self, call: Call, *, is_asset: bool) -> None:
        url = call.request.url
        try:
            response = self._assets.get(url) or await self.fetch(call)
        except CutShortError as refusal:
            self._note_failure(url, refusal)
            self._refuse(call.request_id)
            return
        if response.status >= 400 and not is_asset:
            self._note_failure(url, response.failure(Outcome.CAPPED))
        cached_bytes = sum(len(asset.body) for asset in self._assets.values())
        # JSONP is data in the guise of a script.
        is_static = is_asset and url.path.endswith((".js", ".mjs", ".css"))
        if is_static and response.status == 200 and cached_bytes < _MOST_ASSET_BYTES:
            self._assets[url] = response
        await self.answer(call, response)

    def _note_failure(self, url: httpx.URL, failure: CutShortError) -> None:
        is_blocked = self.refusal and self.refusal.outcome is Outcome.BLOCKED
        # Other hosts' trackers and adverts are refused all the time, and are not missed.
        if self._scope.holds(url) and not is_blocked:
            self.refusal = failure

    def _start(
        self, work: Coroutine[Any, Any, Any], group: set[asyncio.Task[Any]]
    ) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        group.add(task)
        task.add_done_callback(group.discard)
        return task

    async def _tell(self, method: str, **parameters: Any) -> None:
        # The page may have withdrawn the request. A crash is noticed by whoever waits next.
        with suppress(Error):
            await self._session.send(method, parameters)

    async def _send(self, method: str, **parameters: Any) -> Any:
        try:
            return await self._within_patience(
                asyncio.create_task(self._session.send(method, parameters))
            )
        except Error as error:
            self.is_sound = False
            raise BrowserCrashError from error

    async def _within_patience(self, task: asyncio.Task[Any]) -> Any:
        await asyncio.wait(
            [task, self._crash], timeout=self._patience, return_when=asyncio.FIRST_COMPLETED
        )
        if task.done():
            return task.result()
        task.cancel()
        self.is_sound = False
        self._raise_if_stopped()
        raise CutShortError(Outcome.CAPPED, "the page hung")
