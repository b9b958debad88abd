"""Finds and starts Chromium."""

import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright

from storage.errors import ReelpulseError
from storage.settings import Settings

log = logging.getLogger(__name__)

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")

_UNWANTED_FEATURES = (
    # Parts of the window that are web pages themselves, and a new frame for each navigation.
    # Together they are two fifths of Chromium's work on light pages.
    *("InitialWebUI", "PreloadTopChromeWebUI", "WebUIReloadButton", "RenderDocument"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    # This list replaces Playwright's own, of which these matter here.
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "Translate"),
    *("OptimizationHints", "MediaRouter", "LensOverlay", "AvoidCorsURLLoaderRestartOnRedirect"),
)

_CRAWLING_FLAGS = (
    # No name or address resolves, so a request that the tab does not relay goes nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
    "--disable-gpu",
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
)


async def launch(playwright: Playwright, settings: Settings, *, for_person: bool) -> Browser:
    """A window with its own network for a person, or else a headless browser with none."""
    program = find_program(playwright, settings)

    async def start(*, sandboxed: bool) -> Browser:
        return await playwright.chromium.launch(
            executable_path=program,
            headless=not for_person,
            args=() if for_person else _CRAWLING_FLAGS,
            # Behind a window that a page has opened, the tab would draw once in five seconds.
            ignore_default_args=() if for_person else ("--disable-popup-blocking",),
            chromium_sandbox=sandboxed,
        )

    try:
        # Chromium's sandbox refuses root, and many containers refuse the sandbox.
        if os.geteuid() != 0:
            try:
                return await start(sandboxed=True)
            except Error as error:
                if "sandbox" not in error.message.lower():
                    raise
                log.warning("This system does not allow Chromium's sandbox: running without it.")
        return await start(sandboxed=False)
    except Error as error:
        raise ReelpulseError(
            f"{program} does not start ({error.message.splitlines()[0]}): "
            "install your system's chromium package, or set `browser`."
        ) from None


def find_program(playwright: Playwright, settings: Settings) -> str:
    if settings.browser:
        chosen = shutil.which(settings.browser.expanduser())
        if chosen is None:
            raise ReelpulseError(f"The setting browser names {settings.browser}, not a program.")
        return str(chosen)
    if installed := next(filter(None, map(shutil.which, _PROGRAMS)), None):
        return installed
    downloaded = playwright.chromium.executable_path
    if not Path(downloaded).exists():
        command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
            raise ReelpulseError(
                "Chromium is not installed and could not be downloaded: "
                "install your system's chromium package, or set `browser`."
            )
    return downloaded
