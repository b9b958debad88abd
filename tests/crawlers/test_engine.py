"""A crawl outlives kills, crashes and hangs, and shares its work and its budget."""

import multiprocessing
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta

import psutil
import pytest

from crawlers import frontier
from crawlers.engine import crawl_shard
from crawlers.planning import plan_shards
from crawlers.sample_site import SampleSite
from crawlers.sample_site.server import Reply
from crawlers.sites import identify
from reelpulse.services.daemon import family_of, kill_all
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.records import Outcome
from tests.crawlers.harness import (
    FIRST_DAY,
    creator_source,
    make_video,
    sample_site,
    targets,
    texts,
    video_source,
)
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn


def crawl_until_killed(crawler, night, site, pattern, skip):
    """Run shard 0 in a process that is killed while a request waits for its answer."""
    worker = multiprocessing.get_context("spawn").Process(
        target=crawl_shard, args=(crawler.settings, night, 0)
    )

    def kill(request):
        kill_all(family_of(psutil.Process(worker.pid)))

    site.fault(pattern, kill, skip=skip, times=1)
    worker.start()
    worker.join(120)
    assert worker.exitcode == -9


@contextmanager
def peertube(*videos):
    with PeerTubeStandIn(*videos) as site:
        yield site, identify(site.url + site.creator_path, "peertube")


def test_a_crawl_killed_after_page_two_of_three_keeps_them_and_resumes(crawler):
    video, night = make_video(1, threads=60), crawler.night()
    with sample_site(video) as site:
        plan_shards(crawler.settings, [video_source(site, video)], night)
        crawl_until_killed(crawler, night, site, "mode=2", skip=2)
        landed = crawler.landed()[video.bvid]
        assert texts(video.comments[20:]) <= texts(landed.comments) < texts(video.comments)
        assert (landed.coverage.outcome, landed.coverage.detail) == (Outcome.CAPPED, "interrupted")
        site.requests.clear()
        assert crawl_shard(crawler.settings, night, 0) == {"complete": 1}
    landed = crawler.landed()[video.bvid]
    assert landed.verdict == (Outcome.COMPLETE, 60, 60)
    assert len(landed.counters) == 1
    assert not targets(site, '"offset":"40"')


def test_a_dead_shards_task_goes_to_another_when_its_lease_ends(crawler, monkeypatch):
    video, night = make_video(1, threads=250), crawler.night()
    with peertube(video) as (site, source):
        plan_shards(crawler.settings, [source], night)
        with LandingZone(crawler.settings) as landing, monkeypatch.context() as patch:
            patch.setattr(frontier, "LEASE_SECONDS", 0.5)
            assert frontier.Frontier(landing.database, crawler.settings, night).claim(shard=0)
        assert crawl_shard(crawler.settings, night, 1) == {"complete": 1}
    assert crawler.landed()[site.id_of(video)].verdict == (Outcome.COMPLETE, 250, 250)


def test_shards_share_the_videos_and_one_rate_limit(crawler):
    crawler.set(requests_per_second=10, crawl_shards=3)
    videos, night = [make_video(aid, threads=3) for aid in range(1, 16)], crawler.night()
    with peertube(*videos) as (site, source), ThreadPoolExecutor() as pool:
        shards, began = plan_shards(crawler.settings, [source], night), time.time()
        tallies = list(pool.map(lambda shard: crawl_shard(crawler.settings, night, shard), shards))
    done = [tally.get("complete", 0) for tally in tallies]
    assert (len(shards), sum(done)) == (3, 15)
    asked = [target for target in targets(site) if target != "/robots.txt"]
    assert len(asked) == len(set(asked)) == 31
    # However slow the machine, the 31st request cannot be sent in the first three seconds.
    assert sorted(request.at for request in site.requests)[30] - began >= 3


@pytest.mark.parametrize("victim", ["--type=renderer", "--remote-debugging-pipe"])
def test_a_browser_crash_costs_only_a_retry(crawler, victim):
    killed = []

    def crash(request):
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if victim in " ".join(child.cmdline()):
                    child.kill()
                    killed.append(child)

    video = make_video(1, threads=45, replies={0: 12})
    with sample_site(video) as site:
        site.fault("mode=2", crash, skip=1, times=1)
        assert crawler.crawl(video_source(site, video)) == {"complete": 1}
    assert killed
    assert len(targets(site, "/video/")) == 2
    assert crawler.landed()[video.bvid].verdict == (Outcome.COMPLETE, 57, 57)


def test_a_page_that_hangs_or_asks_for_nothing_does_not_hold_up_the_next(crawler):
    crawler.set(request_timeout_seconds=8)
    hung, inert, sound = videos = [make_video(aid, threads=3) for aid in (1, 2, 3)]
    with sample_site(*videos) as site:

        def with_script(script):
            old = '<script src="/static/video.js">'
            return lambda request: Reply(site.respond(request).body.replace(old, script))

        site.fault(hung.bvid, with_script("<script>for (;;);"))
        site.fault(inert.bvid, with_script("<script>"))
        crawler.crawl(creator_source(site))
    landed = crawler.landed()
    assert landed[hung.bvid].verdict == (Outcome.CAPPED, 0, 3)
    assert landed[hung.bvid].coverage.detail == "the page hung"
    assert landed[inert.bvid].verdict == (Outcome.UNPARSEABLE, 0, 3)
    assert landed[sound.bvid].verdict == (Outcome.COMPLETE, 3, 3)


def test_a_server_that_never_answers_is_given_up_on_and_tried_by_the_next_run(crawler):
    crawler.set(request_timeout_seconds=2)
    video, release = make_video(1, threads=150), threading.Event()
    with peertube(video) as (site, source):
        site.fault("comment-threads.*start=100", lambda request: release.wait(30) and None)
        assert crawler.crawl(source) == {"capped": 1}
        release.set()
        landed = crawler.landed()[site.id_of(video)]
        assert landed.verdict == (Outcome.CAPPED, 100, 150)
        assert "no answer in time" in landed.coverage.detail
        assert crawler.crawl(source) == {"complete": 1}


def test_the_sample_story_grows_and_a_second_run_that_day_lands_nothing(crawler):
    with SampleSite(FIRST_DAY) as site:
        assert crawler.crawl(*site.sources()) == {"complete": 6, "login_required": 1}
        first_count = sum(len(video.comments) for video in crawler.landed().values())
        site.advance_to(2)
        crawler.crawl(*site.sources(), day=2)
        page_count = len(crawler.pages())
        assert crawler.crawl(*site.sources(), day=2) == {}
    landed = crawler.landed()
    assert len(crawler.pages()) == page_count
    assert sum(len(video.comments) for video in landed.values()) > 2 * first_count
    for video in site.videos:
        assert len(landed[video.bvid].danmaku) == len(video.danmaku)
        assert video.is_walled or len(landed[video.bvid].comments) == len(video.comments)
    with LandingZone(crawler.settings) as landing:
        batches = [(batch.night, batch.is_sealed) for batch in landing.batches()]
    assert batches == [(FIRST_DAY, True), (FIRST_DAY + timedelta(days=2), True)]


def test_what_an_undone_batch_held_is_read_again(crawler):
    video = make_video(1, threads=5)
    with peertube(video) as (site, source):
        crawler.crawl(source)
        with LandingZone(crawler.settings) as landing:
            landing.undo(landing.batches()[0].batch_id)
        crawler.crawl(source)
    assert texts(crawler.landed()[site.id_of(video)].comments) == texts(video.comments)


def test_an_unreadable_source_is_counted_and_its_known_videos_are_still_visited(crawler):
    with peertube(make_video(1, threads=5)) as (site, source):
        crawler.crawl(source)
        site.fault("video-channels", Reply(status=500))
        assert crawler.crawl(source, day=1) == {"sources_cut_short": 1, "complete": 1}


def test_nothing_watched_means_no_shards(crawler):
    assert plan_shards(crawler.settings, [], crawler.night()) == []


def test_a_browser_that_is_not_there_is_named(crawler, tmp_path):
    crawler.set(browser=tmp_path / "no-such-chromium")
    video = make_video(1)
    with sample_site(video) as site, pytest.raises(ReelpulseError, match="no-such-chromium"):
        crawler.crawl(video_source(site, video))
