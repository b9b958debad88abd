"""`watch`, `probe` and `login`, run as a user runs them."""

import json
import stat

import pytest
from playwright.sync_api import sync_playwright

from crawlers.login import cookies_from_window
from crawlers.sample_site.server import Reply
from crawlers.sample_site.site import SESSION_COOKIE
from crawlers.sites import identify, web_address
from crawlers.source_health import last_crawl_of
from crawlers.web.chromium import find_program
from storage.landing import LandingZone
from storage.records import Outcome
from storage.settings import Settings
from storage.watchlist import watched_sources
from tests.cli import reelpulse, rows
from tests.crawlers.harness import Crawler, add_danmaku, make_video, sample_site, video_source
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn

COOKIE_NAME, SECRET = SESSION_COOKIE.split("=")


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setenv("REELPULSE_REQUESTS_PER_SECOND", "200")


def test_watch_says_what_to_expect_and_knows_each_spelling(stores):
    added = reelpulse("watch", "add", "https://m.bilibili.com/video/av170001?p=2").stdout
    assert "Details and counters only" in added
    assert "--authorised" in added
    again = reelpulse("watch", "add", "bilibili.com/video/BV17x411w7KC", "--own", "--authorised")
    assert "reelpulse login bilibili" in again.stdout
    [source] = watched_sources(stores)
    assert (source.target_id, source.is_own, source.is_authorised) == ("BV17x411w7KC", True, True)
    reelpulse("watch", "remove", "https://www.bilibili.com/video/av170001")
    assert "not being watched" in reelpulse("watch", "remove", source.url, succeeds=False).stderr


def test_watch_list_shows_a_page_that_could_not_be_read(stores):
    with PeerTubeStandIn() as site:
        site.robots = "User-agent: *\nDisallow: /api/\n"
        reelpulse("watch", "add", site.url + site.creator_path, "--site", "peertube")
        Crawler().crawl(*watched_sources(stores))
    [row] = rows("watch", "list")
    assert "0 videos, then robots_disallowed" in row["last_crawl"]


@pytest.mark.parametrize(("limit", "ending"), [(1, "more than listing_limit)"), (2, "2 videos")])
def test_watch_list_shows_where_listing_limit_left_videos_out(crawler, limit, ending):
    crawler.set(listing_limit=limit)
    with PeerTubeStandIn(make_video(1), make_video(2)) as site:
        source = identify(site.url + site.creator_path, "peertube")
        crawler.crawl(source)
    with LandingZone(crawler.settings) as zone:
        assert last_crawl_of(zone.database, source).endswith(ending)


def test_probe_tries_each_step_once():
    video = make_video(1, threads=100, replies={99: 40})
    add_danmaku(video, 1)
    with sample_site(video) as site:
        findings = rows("probe", f"{site.url}/space/42", "--site", "bilibili")
    assert [(row["step"], row["outcome"]) for row in findings] == [
        (step, "ok") for step in ("videos", "video", "danmaku", "comments", "replies")
    ]
    assert findings[3]["detail"] == "23 of 140 on the first page; more pages follow"
    assert len(site.requests) < 15


def test_probe_fails_when_the_site_has_changed():
    video = make_video(1)
    with PeerTubeStandIn(video) as site:
        site.fault("comment-threads", Reply.of_json({"threads": []}))
        result = reelpulse("probe", site.url + site.video_path(video), succeeds=False)
    assert "comments ended as unparseable" in result.stderr


def test_a_login_opens_the_wall_for_authorised_sources_alone_and_stays_secret(
    crawler, home, tmp_path
):
    mine, theirs = (make_video(aid, threads=25, is_walled=True) for aid in (1, 2))
    jar = tmp_path / "cookies.txt"
    jar.write_text(
        "\ufeff# HTTP Cookie File\r\n"
        f"#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\t{COOKIE_NAME}\t{SECRET}\r\n"
        ".bank.example\tTRUE\t/\tTRUE\t0\tsession\tunrelated\r\n"
    )
    with sample_site(mine, theirs) as site:
        sources = video_source(site, mine, is_authorised=True), video_source(site, theirs)
        assert crawler.crawl(*sources) == {"login_required": 2}
        result = reelpulse("login", "bilibili", "--url", site.url, "--cookies", jar)
        assert crawler.crawl(*sources, day=1) == {"complete": 1, "login_required": 1}
    landed, path = crawler.landed(), home / "sessions" / "bilibili.json"
    assert landed[mine.bvid].verdict == (Outcome.COMPLETE, 25, 25)
    assert landed[theirs.bvid].verdict == (Outcome.LOGIN_REQUIRED, 3, 25)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert [cookie["name"] for cookie in json.loads(path.read_text())["cookies"]] == [COOKIE_NAME]
    assert SECRET not in result.stdout + result.stderr + repr(crawler.pages())
    reelpulse("login", "bilibili", "--forget")
    assert not path.exists()


def test_a_bad_cookie_file_is_refused_without_being_quoted(tmp_path):
    jar = tmp_path / "cookies.txt"
    jar.write_text(f"# HTTP Cookie File\n{SESSION_COOKIE}\n")
    message = reelpulse("login", "bilibili", "--cookies", jar, succeeds=False).stderr
    assert "not a Netscape cookies.txt" in message
    assert SECRET not in message


def test_the_login_window_hands_over_its_cookies_when_it_closes(tmp_path):
    with sync_playwright() as playwright:
        chromium = find_program(playwright, Settings())
    screenless = tmp_path / "chromium"
    flags = "--headless --blink-settings=allowScriptsToCloseWindows=true"
    screenless.write_text(f'#!/bin/sh\nexec "{chromium}" {flags} "$@"\n')
    screenless.chmod(0o700)
    with sample_site() as site:
        visitor = "<script>fetch('/login').then(() => setTimeout(close, 4000))</script>"
        site.fault("^/form", Reply(visitor))
        cookies = cookies_from_window(Settings(browser=screenless), web_address(f"{site.url}/form"))
    assert [(cookie["name"], cookie["value"]) for cookie in cookies] == [(COOKIE_NAME, SECRET)]
