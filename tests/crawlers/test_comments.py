"""The order in which comments are read, and what a later night does not read again."""

from collections import Counter

import pytest

from benchmarks.crawl_table import read_rows, videos_from_rows
from crawlers.sample_site import SampleSite
from crawlers.sites.bilibili.reader import BilibiliReader
from storage.masking import mask_text
from storage.records import Outcome
from tests.crawlers.harness import (
    add_comment,
    add_danmaku,
    make_video,
    sample_site,
    source_on,
    targets,
    texts,
    video_source,
)
from tests.crawlers.stand_ins.acfun import AcFunStandIn
from tests.crawlers.stand_ins.bilibili import BilibiliStandIn
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn


def test_all_threads_come_before_any_replies_and_first_pages_before_second(crawler):
    video = make_video(1, threads=50, replies={0: 25, 25: 15, 49: 25, 30: 3})
    with sample_site(video) as site:
        crawler.crawl(video_source(site, video))
    pages = [one.parameters.get("pn", "0") for one in site.requests if "/reply" in one.path]
    assert "".join(pages) == "0000" + "111" + "222" + "33"


def test_a_second_night_costs_a_small_share_and_the_weekly_sweep_finds_the_rest(crawler):
    video = make_video(1, threads=900, replies=dict.fromkeys(range(0, 900, 30), 10) | {899: 60})
    roots = video.comments[:900]
    old_and_cold = next(root for root in roots if root.likes == 0)
    add_danmaku(video, 5)
    for _ in range(10):
        add_comment(video, day=1)
    add_comment(video, parent=roots[899], day=1)
    add_comment(video, parent=roots[899], day=1)
    hidden = add_comment(video, parent=old_and_cold, day=1)
    with sample_site(video) as site:
        crawler.crawl(video_source(site, video))
        first_night = len(site.requests)
        site.advance_to(1)
        crawler.crawl(video_source(site, video), day=1)
        assert len(site.requests) - first_night <= 0.15 * first_night
        assert texts(video.comments) - texts(crawler.landed()[video.bvid].comments) == {hidden.text}

        assert "next sweep" in crawler.landed()[video.bvid].coverage.detail

        site.requests.clear()
        crawler.crawl(video_source(site, video), day=7)
    assert crawler.landed()[video.bvid].verdict == (Outcome.COMPLETE, 1273, 1273)
    assert len(targets(site, "/reply/reply")) <= 2
    assert not targets(site, "seg.so")


def test_new_replies_are_found_though_removals_have_moved_them(crawler):
    video = make_video(1, threads=1, replies={0: 41})
    with sample_site(video) as site:
        crawler.crawl(video_source(site, video))
        del video.comments[1:16]
        new = [add_comment(video, parent=video.comments[0], day=1) for _ in range(20)]
        site.advance_to(1)
        crawler.crawl(video_source(site, video), day=1)
    assert texts(new) <= texts(crawler.landed()[video.bvid].comments)


@pytest.mark.parametrize("stand_in", [BilibiliStandIn, AcFunStandIn])
def test_a_video_larger_than_a_nights_budget_is_finished_from_its_bookmark(crawler, stand_in):
    crawler.set(crawl_requests=20)
    video = make_video(1, threads=420, replies={5: 35, 400: 35})
    with stand_in(video) as site:
        assert crawler.crawl(source_on(site, video)) == {"capped": 1}
        add_comment(video, day=1)
        site.advance_to(1)
        crawler.crawl(source_on(site, video), day=1)
        crawler.crawl(source_on(site, video), day=2)
    assert crawler.landed()[site.id_of(video)].verdict == (Outcome.COMPLETE, 491, 491)


def test_a_long_list_goes_on_in_a_fresh_page_and_loses_nothing(crawler, monkeypatch):
    monkeypatch.setattr(BilibiliReader, "pages_in_reach", 3)
    video = make_video(1, threads=130, replies={0: 12, 69: 5, 70: 12})
    with sample_site(video) as site:
        crawler.crawl(video_source(site, video))
    assert crawler.landed()[video.bvid].verdict == (Outcome.COMPLETE, 159, 159)
    assert len(targets(site, "/video/")) == 2
    further_pages = [one for one in targets(site, "mode=2") if '"offset":""' not in one]
    assert len(further_pages) == len(set(further_pages)) == 6


def test_reply_depth_limits_requests_and_keeps_every_reply_that_arrives(crawler):
    video = make_video(1, threads=1)
    for _ in range(4):
        add_comment(video, parent=video.comments[-1])
    with PeerTubeStandIn(video) as site:
        for depth, outcome, count in (1, "capped", 1), (3, "capped", 3), (5, "complete", 5):
            crawler.set(reply_depth=depth)
            assert crawler.crawl(source_on(site, video)) == {outcome: 1}
            assert len(crawler.landed()[site.id_of(video)].comments) == count


def test_real_comments_arrive_through_the_browser(crawler, shared_data):
    table = read_rows(shared_data / "comments/bilibili_threads.tsv.gz")
    rows = [row for row in table if row["episode"] == "86"][-1500:]
    [video] = videos_from_rows(rows)
    with SampleSite(videos=[video]) as site:
        crawler.crawl(video_source(site, video), day=400)
    landed = crawler.landed()[video.bvid]
    assert landed.verdict == (Outcome.COMPLETE, 1500, 1500)
    assert Counter(
        (one.comment_id, one.parent_comment_id or "0", one.text) for one in landed.comments
    ) == Counter((row["id"], row["parent_id"], mask_text(row["text"])) for row in rows)
    assert targets(site, "pn=2")
