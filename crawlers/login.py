"""Keeps the operator's own session, from a window that they sign in to or from a cookie file."""

import asyncio
import json
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from http.cookiejar import LoadError, MozillaCookieJar
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from httpx import URL
from playwright.async_api import Error, async_playwright

from crawlers.sites.contract import Site
from crawlers.web.chromium import launch
from crawlers.web.sessions import session_path
from storage.drafts import write_private
from storage.errors import ReelpulseError
from storage.settings import Settings

Cookie = Mapping[str, Any]


def cookies_from_window(settings: Settings, url: URL) -> Sequence[Cookie]:
    """Open a window, and return its cookies once the operator has closed it."""

    async def run() -> Sequence[Cookie]:
        async with async_playwright() as playwright:
            browser = await launch(playwright, settings, for_person=True)
            context = await browser.new_context(no_viewport=True)
            page = await context.new_page()
            try:
                await page.goto(str(url), wait_until="commit")
            except Error:
                raise ReelpulseError(f"{url} does not open: check the address.") from None
            cookies: Sequence[Cookie] = []
            # Closing the last window can end the browser, and its cookies with it.
            with suppress(Error):
                while context.pages:
                    await asyncio.sleep(0.2)
                    cookies = await context.cookies()
            return cookies

    return asyncio.run(run())


def cookies_from_file(path: Path) -> Sequence[Cookie]:
    """The cookies of a cookies.txt, as browser extensions, curl and yt-dlp write it."""
    jar = MozillaCookieJar()
    try:
        # The library's warnings and errors quote the offending line, which is a secret.
        with warnings.catch_warnings(action="ignore"), NamedTemporaryFile("w") as copy:
            # It also reads only a file, and only one with no byte-order mark.
            copy.write(path.read_text("utf-8-sig"))
            copy.flush()
            jar.load(copy.name, ignore_discard=True, ignore_expires=True)
    except (LoadError, UnicodeError):
        raise ReelpulseError(f"{path} is not a Netscape cookies.txt: export it as one.") from None
    return [
        {
            "name": cookie.name,
            "value": cookie.value or "",
            "domain": cookie.domain,
            "path": cookie.path,
            "expires": cookie.expires or -1,
            "secure": cookie.secure,
            "httpOnly": cookie.has_nonstandard_attr("HTTPOnly"),
            "sameSite": "Lax",
        }
        for cookie in jar
        if not (cookie.expires and cookie.is_expired())
    ]


def keep_session(settings: Settings, site: Site, url: URL, cookies: Sequence[Cookie]) -> Path:
    """Save the site's own cookies. Those of every other site are dropped."""

    def is_its_own(domain: str) -> bool:
        return f".{url.host}".endswith(f".{domain}") or site.owns(url.copy_with(host=domain))

    kept = [cookie for cookie in cookies if is_its_own(cookie["domain"].lstrip("."))]
    if not kept:
        raise ReelpulseError(f"There is no live cookie of {url.host} to keep: sign in there first.")
    path = session_path(settings, site.name)
    settings.folder(path.parent.name)
    write_private(path, json.dumps({"cookies": kept, "origins": []}).encode())
    return path
