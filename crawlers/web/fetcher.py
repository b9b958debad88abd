"""Sends every request of a crawl, the browser's too, under the same rules."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from fnmatch import fnmatchcase
from http.cookiejar import CookieJar, DefaultCookiePolicy
from importlib.metadata import version

import httpx
from protego import Protego
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from crawlers.coverage import CutShortError
from crawlers.web.hosts import LONGEST_PAUSE_SECONDS, Hosts
from crawlers.web.responses import Response, TooFastError
from storage.records import Outcome
from storage.settings import Settings

ROBOT_NAME = "Reelpulse"
USER_AGENT = f"{ROBOT_NAME}/{version('reelpulse')}"
ATTEMPTS = 3
MOST_REDIRECTS = 5
# Without a Retry-After, a host that says "too fast" gets a pause as long as this many requests.
_PAUSE_IN_REQUESTS = 30
# A response that keeps up this pace does not time out, however long it is.
SLOWEST_BYTES_A_SECOND = 32_000

# Looks at a body for a site's own way to say "too fast", and raises TooFastError.
Screen = Callable[[Response], None]


class HostFailureError(CutShortError):
    """Every attempt timed out, broke off or met a server error."""


class _ServerError(Exception):
    pass


_PASSING_FAULTS = (httpx.RequestError, TimeoutError, _ServerError, TooFastError)


@dataclass(frozen=True)
class Scope:
    """Where one source's crawl may go."""

    # What a block stops.
    site: str
    # Patterns of host names, with the port where it is not the scheme's own.
    hosts: tuple[str, ...]
    is_authorised: bool

    def holds(self, url: httpx.URL) -> bool:
        host = url.netloc.decode()
        return url.scheme in {"http", "https"} and any(
            host == pattern or fnmatchcase(host, pattern) for pattern in self.hosts
        )


class Fetcher:
    def __init__(self, settings: Settings, hosts: Hosts) -> None:
        self.request_count = 0
        self._settings = settings
        self._hosts = hosts
        self._robots: dict[httpx.URL, Protego] = {}
        self._robots_lock = asyncio.Lock()
        self._crawl_delays: dict[bytes, float] = {}
        # It would log every address in full, with whatever the page signed it with.
        logging.getLogger("httpx").setLevel(logging.WARNING)
        self._client = httpx.AsyncClient(
            # Cookies are the browser's to keep.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            # A proxy named in the environment is for the way out, not for this machine.
            mounts={"all://127.0.0.1": None, "all://localhost": None},
        )

    async def close(self) -> None:
        await self._client.aclose()

    async def fetch(
        self,
        scope: Scope,
        request: httpx.Request,
        screen: Screen | None = None,
        *,
        follows_redirects: bool = True,
    ) -> Response:
        for _ in range(MOST_REDIRECTS + 1):
            await self.require_permission(scope, request.url)
            response = await self._send_with_retries(scope, request, screen)
            if response.redirect is None or not follows_redirects:
                return response
            request = _redirected(request, response.redirect)
        raise CutShortError(Outcome.CAPPED, f"{response.address} redirects without end")

    async def require_permission(self, scope: Scope, url: httpx.URL) -> None:
        host = url.netloc.decode()
        if not scope.holds(url):
            raise CutShortError(Outcome.CAPPED, f"{host} is not one of the source's own hosts")
        if scope.is_authorised:
            return
        robots = await self._robots_of(scope, url)
        if not robots.can_fetch(str(url), ROBOT_NAME):
            detail = f"robots.txt of {host} disallows {url.path}"
            raise CutShortError(Outcome.ROBOTS_DISALLOWED, detail)
        if (robots.crawl_delay(ROBOT_NAME) or 0) > LONGEST_PAUSE_SECONDS:
            detail = f"robots.txt of {host} asks for over {LONGEST_PAUSE_SECONDS} s a request"
            raise CutShortError(Outcome.ROBOTS_DISALLOWED, detail)

    async def _robots_of(self, scope: Scope, url: httpx.URL) -> Protego:
        address = url.join("/robots.txt")
        async with self._robots_lock:
            if address not in self._robots:
                exempt = Scope(scope.site, scope.hosts, is_authorised=True)
                response = await self.fetch(exempt, httpx.Request("GET", address))
                # RFC 9309: a missing file allows everything. A failing server has raised.
                rules = response.text.removeprefix("\ufeff") if response.status == 200 else ""
                robots = self._robots[address] = Protego.parse(rules)
                self._crawl_delays[url.netloc] = robots.crawl_delay(ROBOT_NAME) or 0
        return self._robots[address]

    async def _send_with_retries(
        self, scope: Scope, request: httpx.Request, screen: Screen | None
    ) -> Response:
        host = request.url.netloc.decode()
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(_PASSING_FAULTS),
            stop=stop_after_attempt(ATTEMPTS),
            wait=wait_exponential(2 / self._settings.requests_per_second, max=30),
            reraise=True,
        )
        try:
            response: Response = await retrying(self._send, scope, request, screen)
        except TooFastError:
            raise CutShortError(Outcome.BLOCKED, f"{host} keeps asking for a pause") from None
        except _PASSING_FAULTS as error:
            cause = "no answer in time" if isinstance(error, TimeoutError) else str(error)
            detail = f"{host} failed {ATTEMPTS} times ({cause or type(error).__name__})"
            raise HostFailureError(Outcome.CAPPED, detail) from None
        return response

    async def _send(self, scope: Scope, request: httpx.Request, screen: Screen | None) -> Response:
        host = request.url.netloc.decode()
        rate = self._settings.requests_per_second
        delay = self._crawl_delays.get(request.url.netloc, 0)
        # Only an authorised source gets this far with a longer one.
        if 0 < delay <= LONGEST_PAUSE_SECONDS:
            rate = min(rate, 1 / delay)
        if self._hosts.is_stopped(scope.site):
            raise CutShortError(Outcome.BLOCKED, f"{scope.site} blocked a request earlier tonight")
        await self._hosts.wait_for_turn(host, rate)
        self.request_count += 1
        request.headers.setdefault("user-agent", USER_AGENT)
        request.headers["accept-encoding"] = "gzip"
        async with asyncio.timeout(self._settings.request_timeout_seconds) as timeout:
            response = await self._read(request, timeout)
        try:
            _screen_status(response)
            if screen:
                screen(response)
        except TooFastError as demand:
            self._hosts.pause(host, demand.seconds or _PAUSE_IN_REQUESTS / rate)
            raise
        return response

    async def _read(self, request: httpx.Request, timeout: asyncio.Timeout) -> Response:
        megabytes = self._settings.response_megabytes
        stream = await self._client.send(request, stream=True)
        body = bytearray()
        try:
            async for chunk in stream.aiter_bytes():
                body += chunk
                self._extend(timeout, len(chunk) / SLOWEST_BYTES_A_SECOND)
                if len(body) > megabytes << 20:
                    detail = f"{request.url.path} is larger than response_megabytes ({megabytes})"
                    raise CutShortError(Outcome.CAPPED, detail)
        finally:
            await stream.aclose()
        return Response(request.url, stream.status_code, stream.headers, bytes(body))

    def _extend(self, timeout: asyncio.Timeout, seconds: float) -> None:
        """A quick start earns no time for a later stall."""
        latest = asyncio.get_running_loop().time() + self._settings.request_timeout_seconds
        if not timeout.expired():
            timeout.reschedule(min((timeout.when() or latest) + seconds, latest))


def _screen_status(response: Response) -> None:
    status, headers = response.status, response.headers
    if status == 412 or headers.get("cf-mitigated") == "challenge":
        raise response.failure(Outcome.BLOCKED)
    if status == 429 or (status == 503 and "retry-after" in headers):
        raise TooFastError(_seconds_until(headers.get("retry-after", "")))
    if status >= 500:
        raise _ServerError(f"HTTP {status}")


def _seconds_until(retry_after: str) -> float | None:
    if retry_after.isdecimal():
        return float(retry_after)
    moment = parsedate_tz(retry_after)
    return mktime_tz(moment) - time.time() if moment else None


def _redirected(request: httpx.Request, target: httpx.URL) -> httpx.Request:
    is_same_origin = (target.scheme, target.netloc) == (request.url.scheme, request.url.netloc)
    kept = {"user-agent", "accept", "accept-language", "origin", "referer"}
    if is_same_origin:
        kept |= {"cookie", "x-goog-api-key"}
    headers = {name: value for name, value in request.headers.items() if name in kept}
    return httpx.Request("GET", target, headers=headers)
