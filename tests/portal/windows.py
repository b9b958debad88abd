"""The running site in Chromium, behind the manual's proxy."""

import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from crawlers.web.chromium import find_program
from reelpulse.services import portal
from reelpulse.services.daemon import is_listening
from reelpulse.services.programs import installed_bin
from storage.connections import LOOPBACK
from storage.settings import Settings
from tests.cli import eventually
from tests.portal.mailbox import free_port

MANUAL = Path(__file__).parents[2] / "docs" / "members.md"
# Caddy signs for localhost by itself. These keep it on loopback and out of the trust store.
CADDY_OPTIONS = f"""{{
    admin off
    auto_https disable_redirects
    default_bind {LOOPBACK}
    skip_install_trust
}}
"""


@pytest.fixture
def public_url(mailbox, monkeypatch, tmp_path):
    site_port, proxy_port = free_port(), free_port()
    monkeypatch.setenv("REELPULSE_PUBLIC_URL", url := f"https://localhost:{proxy_port}")
    settings = Settings(ports={"site": site_port})
    recipe = re.search(r"```caddyfile\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    recipe = recipe.replace(":8000", f":{site_port}").replace("pulse.example.com", url)
    (tmp_path / "Caddyfile").write_text(CADDY_OPTIONS + recipe)
    command = [installed_bin(settings, "caddy", "2") / "caddy", "run"]
    with subprocess.Popen(command, cwd=tmp_path, env={"HOME": str(tmp_path)}) as proxy:
        try:
            portal.start(settings)
            eventually(
                lambda: is_listening(proxy_port) and list(tmp_path.rglob("localhost.crt")), 60
            )
            yield url
        finally:
            proxy.kill()
            proxy.wait()  # Or the site would wait for its open connections.
            portal.daemon(settings).stop()


@pytest.fixture
def open_window(public_url):
    """Opens a window, and fails the test if one loads from another host or breaks the policy."""
    faults = []

    def open_one(expected_errors=(), **options):
        page = browser.new_page(base_url=public_url, ignore_https_errors=True, **options)
        page.set_default_timeout(60_000)
        page.on("request", lambda made: made.url.startswith(public_url) or faults.append(made.url))

        def hear(said):
            if said.type == "error" and not any(part in said.text for part in expected_errors):
                faults.append(said.text)

        page.on("console", hear)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_program(playwright, Settings()))
        expect.set_options(timeout=60_000)
        yield open_one
    assert faults == [], faults
