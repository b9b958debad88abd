"""Discovery, and how a limited budget is shared."""

from crawlers.sample_site.model import Creator
from crawlers.sample_site.server import Reply
from crawlers.sites import identify
from storage.records import Outcome
from tests.crawlers.harness import creator_source, make_video, sample_site, targets, video_source
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn

STRANGER = Creator(43, "别家")


def test_discovery_is_breadth_first_within_its_depth_and_count(crawler):
    crawler.set(discovery_depth=2, discovery_limit=5)
    graph = {
        1: [2, 11, 12],
        2: [13, 1],
        11: [21, 22],
        12: [23],
        13: [],
        21: [31],
        22: [],
        23: [],
        31: [],
    }
    videos = {
        aid: make_video(aid, related=related, **({"creator": STRANGER} if aid > 10 else {}))
        for aid, related in graph.items()
    }
    aids = {f"/video/{video.bvid}/": aid for aid, video in videos.items()}
    with sample_site(*videos.values()) as site:
        assert crawler.crawl(creator_source(site)) == {"complete": 7}
    order = [aids[target] for target in targets(site, "/video/")]
    assert [set(order[:2]), set(order[2:5])] == [{1, 2}, {11, 12, 13}]
    assert set(order[5:]) < {21, 22, 23}


def test_a_creators_permission_does_not_reach_related_videos_nor_a_watched_video_discover(crawler):
    own = make_video(1, threads=2, related=[2])
    related = make_video(2, threads=2, creator=STRANGER)
    watched = make_video(3, creator=STRANGER, related=[4])
    with sample_site(own, related, watched, make_video(4, creator=STRANGER)) as site:
        site.robots = "User-agent: *\nDisallow: /x/\n"
        sources = (
            creator_source(site, is_authorised=True),
            video_source(site, watched, is_authorised=True),
        )
        crawler.crawl(*sources, video_source(site, own))
    assert {bvid: video.coverage.outcome for bvid, video in crawler.landed().items()} == {
        own.bvid: Outcome.COMPLETE,
        related.bvid: Outcome.ROBOTS_DISALLOWED,
        watched.bvid: Outcome.COMPLETE,
    }


def test_a_listing_is_paged_to_its_limit_and_every_video_beyond_the_budget_is_reported(crawler):
    crawler.set(listing_limit=65, crawl_requests=7)
    with sample_site(*(make_video(aid) for aid in range(1, 101))) as site:
        tally = crawler.crawl(identify(f"{site.url}/v/popular/all", "bilibili"))
    assert tally == {"capped": 65, "sources_cut_short": 1}
    assert not targets(site, "pn=4")
    assert all("budget" in video.coverage.detail for video in crawler.landed().values())


def test_a_page_that_is_asked_for_twice_does_not_end_a_listing(crawler):
    with sample_site(*(make_video(aid) for aid in range(1, 101))) as site:
        site.robots = "User-agent: *\nDisallow: /video/\n"

        def asking_twice(request):
            script = site.respond(request).body.decode()
            assert "show(pn + 1)" in script
            return Reply(script.replace("show(pn + 1)", "show(pn + 1) && show(pn + 1)"))

        site.fault("listing.js", asking_twice)
        assert crawler.crawl(creator_source(site)) == {"robots_disallowed": 100}


def test_a_small_budget_is_shared_fairly_and_later_nights_finish_the_work(crawler):
    crawler.set(crawl_requests=40)
    small = [make_video(aid, threads=5) for aid in (3, 4)]
    large = [make_video(aid, threads=2000) for aid in (1, 2)]
    with PeerTubeStandIn(*large, *small) as site:
        source = identify(site.url + site.creator_path, "peertube")
        assert crawler.crawl(source) == {"complete": 2, "capped": 2}
        assert len(site.requests) <= 40
        counts = [crawler.landed()[site.id_of(video)].coverage.fetched_count for video in large]
        assert max(counts) - min(counts) <= 900
        assert crawler.crawl(source, day=1) == {"complete": 4}
    assert [len(crawler.landed()[site.id_of(video)].comments) for video in large] == [2000, 2000]


def test_the_time_budget_ends_a_crawl_and_hides_no_video(crawler):
    with PeerTubeStandIn(*(make_video(aid, threads=1) for aid in range(1, 21))) as site:
        source = identify(site.url + site.creator_path, "peertube")
        crawler.crawl(source)
        site.requests.clear()
        # One second has room for three requests at most.
        crawler.set(crawl_minutes=1 / 60, requests_per_second=1)
        tally = crawler.crawl(source, day=1)
    assert len(site.requests) <= 3
    assert tally["capped"] + tally.get("complete", 0) == 20
