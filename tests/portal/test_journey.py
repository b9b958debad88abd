"""A provider's whole path: in Chromium, through the manual's proxy, and back by SMTP."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from reelpulse.services import portal
from reelpulse.services.daemon import is_listening
from reelpulse.services.programs import installed_bin
from storage.connections import LOOPBACK
from storage.settings import Settings
from tests.cli import eventually, reelpulse
from tests.portal.mailbox import free_port, link_in, text_of
from tests.portal.people import PASSWORD
from tests.studio import Studio

MANUAL = Path(__file__).parents[2] / "docs" / "members.md"
# Caddy signs for localhost by itself. These keep it on loopback and out of the trust store.
CADDY_OPTIONS = f"""{{
    admin off
    auto_https disable_redirects
    default_bind {LOOPBACK}
    skip_install_trust
}}
"""
MEI, ADMIN = "mei@example.com", "admin@example.com"
PHONE = {"width": 375, "height": 740}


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
            proxy.terminate()
            portal.daemon(settings).stop()


@pytest.fixture
def open_window(public_url):
    """Opens a window, and fails the test if one loads from another host or breaks the policy."""
    faults = []

    def open_one(**options):
        page = browser.new_page(base_url=public_url, ignore_https_errors=True, **options)
        page.set_default_timeout(60_000)
        page.on("request", lambda made: made.url.startswith(public_url) or faults.append(made.url))
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        return page

    with sync_playwright() as playwright:
        program = os.environ.get("REELPULSE_BROWSER") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        expect.set_options(timeout=60_000)
        yield open_one
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_in(page, email):
    page.goto("/")
    page.get_by_label("E-mail address").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def test_from_registering_to_a_corrected_number_and_a_digest(open_window, mailbox, site):
    reelpulse("members", "add-admin", ADMIN, input=f"{PASSWORD}\n")
    mei, office = open_window(viewport=PHONE), open_window()

    mei.goto("/")
    mei.get_by_role("link", name="Register").click()
    for label, value in (("Your name", "小梅"), ("E-mail address", MEI), ("Password", PASSWORD)):
        mei.get_by_label(label).fill(value)
    press(mei, "Register")
    mei.goto(link_in(eventually(lambda: mailbox.to(MEI), 60)[0], "/confirm/"))
    mei.get_by_label("Password").fill(PASSWORD)
    press(mei, "Confirm")
    sign_in(mei, MEI)
    expect(mei.locator("h1")).to_have_text("Waiting for approval")
    assert all(cookie["secure"] for cookie in mei.context.cookies())

    sign_in(office, ADMIN)
    office.goto(link_in(eventually(lambda: mailbox.to(ADMIN), 60)[0], "/admin/"))
    office.get_by_role("link", name="小梅").click()
    press(office, "Approve")
    press(office.locator(".entry", has_text="小梅"), "Grant")
    expect(office.get_by_role("button", name="Revoke")).to_be_visible()

    mei.goto(link_in(eventually(lambda: mailbox.to(MEI, "approved"), 60)[0], ""))
    mei.get_by_role("link", name="日常第2期", exact=True).click()
    video_url, net_sentiment = mei.url, mei.locator(".tile .net")
    expect(net_sentiment).to_have_text("+1.00")
    mei.locator(".chart", has_text="Comments by day posted").locator("a rect").click()
    expect(mei.locator(".comment p")).to_have_text("画面好美，太好看了")
    press(mei, "Negative")
    expect(mei.get_by_text("Counted from the next run")).to_be_visible()
    Studio(site).night()
    mei.goto(video_url)
    expect(net_sentiment).to_have_text("-1.00")

    reelpulse("members", "mail")
    (digest,) = mailbox.to(MEI, "Your videos up to")
    assert "Net sentiment: -1.00" in text_of(digest)
    for path in ("/", "/videos/", "/video/?v=bilibili:hit", "/comments/", "/follow/", "/settings/"):
        assert mei.goto(path).ok
        assert mei.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
    mei.goto(link_in(digest, "/unsubscribe/"))
    press(mei, "Unsubscribe")
    expect(mei.locator("h1")).to_have_text("Unsubscribed")
