"""What is particular to the sites that are read through an API."""

import pytest

from crawlers.sample_site.server import Reply
from crawlers.sites import identify
from storage.records import Outcome
from tests.crawlers.harness import add_comment, make_video, source_on, targets
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn
from tests.crawlers.stand_ins.youtube import KEY, YouTubeStandIn, error


def crawl(crawler, site):
    crawler.crawl(source_on(site, site.videos[0]))
    return crawler.landed()[site.id_of(site.videos[0])]


@pytest.mark.parametrize(
    ("reason", "outcome"),
    [
        ("commentsDisabled", Outcome.CLOSED),
        ("quotaExceeded", Outcome.BLOCKED),
        ("rateLimitExceeded", Outcome.COMPLETE),
    ],
)
def test_youtubes_usual_refusals_keep_the_video(crawler, reason, outcome):
    crawler.set(youtube_api_key=KEY)
    with YouTubeStandIn(make_video(1, threads=2)) as site:
        site.fault("commentThreads", error(403, reason), times=1)
        landed = crawl(crawler, site)
    assert landed.coverage.outcome is outcome
    assert (landed.video.duration_seconds, landed.video.category) == (60, "Howto & Style")
    assert (landed.counters[0].like_count, landed.counters[0].favourite_count) == (None, None)
    assert not targets(site, KEY)


@pytest.mark.parametrize("key", [None, "a-wrong-key"])
def test_youtube_without_a_good_key_says_so_and_reads_once_it_has_one(crawler, key):
    crawler.set(youtube_api_key=key)
    with YouTubeStandIn(make_video(1, threads=2)) as site:
        coverage = crawl(crawler, site).coverage
        assert coverage.outcome is Outcome.LOGIN_REQUIRED
        assert "youtube_api_key" in coverage.detail
        crawler.set(youtube_api_key=KEY)
        assert crawl(crawler, site).verdict == (Outcome.COMPLETE, 2, 2)


def test_a_private_peertube_video_does_not_stop_its_instance(crawler):
    private, public = make_video(1), make_video(2, threads=1)
    with PeerTubeStandIn(private, public) as site:
        site.fault(site.id_of(private), Reply.of_json({"status": 403}, 403))
        tally = crawler.crawl(identify(site.url + site.creator_path, "peertube"))
    assert tally == {"login_required": 1, "complete": 1}


def test_a_crawl_delay_in_robots_txt_slows_the_crawl(crawler):
    with PeerTubeStandIn(make_video(1, threads=1)) as site:
        site.robots = "User-agent: *\nCrawl-delay: 2\n"
        crawl(crawler, site)
    robots, _, comments = site.requests
    assert comments.at - robots.at >= 2


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Reply("[" * 100_000), Outcome.UNPARSEABLE),
        (Reply(status=302, headers={"Location": "http://["}), Outcome.CAPPED),
        (Reply(status=302, headers={"Location": "comment-threads"}), Outcome.CAPPED),
        (Reply("not gzip", headers={"Content-Encoding": "gzip"}), Outcome.CAPPED),
    ],
)
def test_a_senseless_answer_is_an_outcome_and_not_a_failed_shard(crawler, reply, outcome):
    with PeerTubeStandIn(make_video(1, threads=1)) as site:
        site.fault("comment-threads", reply)
        assert crawl(crawler, site).verdict == (outcome, 0, 1)


def test_a_page_beyond_what_mongodb_holds_is_an_outcome(crawler):
    video = make_video(1)
    add_comment(video, text="a" * (17 << 20))
    with PeerTubeStandIn(video) as site:
        assert "too large" in crawl(crawler, site).coverage.detail


def test_retry_after_may_be_a_date(crawler):
    with PeerTubeStandIn(make_video(1, threads=1)) as site:
        later = {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}
        site.fault("comment-threads", Reply(status=429, headers=later))
        assert crawl(crawler, site).coverage.outcome is Outcome.BLOCKED
    assert len(targets(site, "comment-threads")) == 1
