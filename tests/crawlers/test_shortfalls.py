"""What a site withholds, rounds or renames must not pass for a whole crawl."""

import json
import os

import pytest

from crawlers.revisits import rights_of
from crawlers.sample_site.server import Reply
from crawlers.sites import identify
from crawlers.web.sessions import session_path
from storage.records import Outcome
from tests.crawlers.harness import (
    START,
    add_comment,
    add_danmaku,
    creator_source,
    make_video,
    sample_site,
    source_on,
    targets,
    texts,
    video_source,
)
from tests.crawlers.stand_ins.acfun import AcFunStandIn
from tests.crawlers.stand_ins.clips import ClipsStandIn, manual_recipe, save_recipe
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn


def rewrite(site, pattern, old, new):
    def interfere(request):
        body = site.respond(request).body
        assert old in body
        return Reply(body.replace(old, new))

    site.fault(pattern, interfere)


def sign_in(settings, site="bilibili"):
    settings.folder("sessions")
    path = session_path(settings, site)
    path.write_text(json.dumps({"cookies": [], "origins": []}))
    return path


def test_a_rounded_count_does_not_hide_new_comments(crawler):
    video = make_video(1, threads=2)
    save_recipe(crawler.settings, manual_recipe().replace(r"pattern: '(\d+)'", r"pattern: '(\S+)'"))
    with ClipsStandIn(video) as site:
        source = source_on(site, video)
        for day in range(2):
            add_comment(video, day=day)
            site.heal()
            rewrite(site, "/watch/", f"{len(video.comments)} comments", "1.2k comments")
            crawler.crawl(source, day=day)
    assert texts(crawler.landed()["1"].comments) == texts(video.comments)


def test_a_list_that_ends_early_is_not_complete_and_is_read_again(crawler):
    video = make_video(1, threads=130)
    with PeerTubeStandIn(video) as site:
        rewrite(site, "comment-threads", '"total": 130', '"total": 100')
        assert crawler.crawl(source_on(site, video)) == {"capped": 1}
        site.heal()
        crawler.crawl(source_on(site, video), day=1)
    assert crawler.landed()[site.id_of(video)].verdict == (Outcome.COMPLETE, 130, 130)


@pytest.mark.parametrize(
    ("count", "outcomes", "sweeps"),
    [
        (55, ["complete"] * 3, 1),
        (70, ["capped", "complete", "complete"], 2),
        (101, ["capped"] * 3, 2),
    ],
)
def test_comments_that_are_counted_but_hidden_cost_one_more_sweep_at_most(
    crawler, count, outcomes, sweeps
):
    video = make_video(1, threads=50)
    with PeerTubeStandIn(video) as site:
        rewrite(site, f"{site.id_of(video)}$", '"comments": 50', f'"comments": {count}')
        tallies = [crawler.crawl(source_on(site, video), day=day) for day in range(3)]
    assert tallies == [{outcome: 1} for outcome in outcomes]
    assert len(targets(site, "comment-threads")) == sweeps


def test_danmaku_that_are_counted_but_not_given_are_a_shortfall_and_asked_for_again(crawler):
    video = make_video(1, threads=1)
    for second in range(12):
        add_danmaku(video, second)
    with sample_site(video) as site:
        site.fault(r"seg\.so", Reply(b""), times=1)
        assert crawler.crawl(video_source(site, video)) == {"capped": 1}
        assert crawler.crawl(video_source(site, video), day=1) == {"complete": 1}
    assert len(crawler.landed()[video.bvid].danmaku) == 12


def test_a_login_wall_does_not_hide_that_danmaku_failed(crawler):
    video = make_video(1, threads=25, is_walled=True)
    add_danmaku(video, 5)
    with sample_site(video) as site:
        site.fault(r"seg\.so", Reply(status=404))
        assert crawler.crawl(video_source(site, video)) == {"login_required": 1}
    assert "danmaku" in crawler.landed()[video.bvid].coverage.detail


def test_a_few_threads_and_a_hidden_comment_cost_a_signed_in_crawl_no_replies(crawler):
    video = make_video(1, threads=4, replies={0: 15})
    sign_in(crawler.settings)
    with sample_site(video) as site:
        rewrite(site, "/reply/wbi/main", '"all_count": 19', '"all_count": 20')
        crawler.crawl(video_source(site, video, is_authorised=True))
    assert texts(crawler.landed()[video.bvid].comments) == texts(video.comments)


def test_a_creators_page_whose_rows_have_changed_is_not_read_as_having_no_videos(crawler):
    with sample_site(make_video(1)) as site:
        rewrite(site, "arc/search", '"bvid"', '"video_key"')
        assert crawler.crawl(creator_source(site)) == {"sources_cut_short": 1}


def test_acfuns_reply_to_is_kept_only_where_it_names_a_comment(crawler):
    video = make_video(1, threads=1, replies={0: 1})
    root = video.comments[0]
    with AcFunStandIn(video) as site:
        rewrite(site, "comment/list", f'"replyTo": {root.rpid}', f'"replyTo": {root.user}')
        crawler.crawl(source_on(site, video))
    assert [one.parent_comment_id for one in crawler.landed()["1"].comments] == [
        None,
        str(root.rpid),
    ]
    assert str(root.user) not in repr([page.body for page in crawler.pages()])


def test_acfuns_empty_page_of_replies_is_asked_for_again(crawler):
    video = make_video(1, threads=1, replies={0: 5})
    nothing = {"result": 0, "subComments": [], "curPage": 1, "totalPage": 0}
    with AcFunStandIn(video) as site:
        source = source_on(site, video)
        site.fault("sublist", Reply.of_json(nothing), times=1)
        assert crawler.crawl(source) == {"capped": 1}
        crawler.crawl(source, day=1)
    assert crawler.landed()["1"].verdict == (Outcome.COMPLETE, 6, 6)


def test_a_crawl_delay_of_hours_does_not_hold_up_the_shard(crawler):
    with PeerTubeStandIn(make_video(1, threads=1)) as site:
        site.robots = "User-agent: *\nCrawl-delay: 86400\n"
        source = source_on(site, site.videos[0])
        assert crawler.crawl(source) == {"robots_disallowed": 1}
    assert targets(site) == ["/robots.txt"]


def test_narrower_rights_bring_no_early_visit(crawler):
    with PeerTubeStandIn(make_video(1, posted=START - 10**8)) as site:
        address = site.url + site.creator_path
        for day in range(2):
            crawler.crawl(identify(address, "peertube", is_authorised=True), day=day)
        assert crawler.crawl(identify(address, "peertube"), day=2) == {}


def test_a_session_copied_to_a_worker_is_the_same_session(crawler):
    source = identify("https://space.bilibili.com/42", is_authorised=True)
    path = sign_in(crawler.settings)
    rights = rights_of(crawler.settings, source)
    os.utime(path, (0, 0))
    assert rights_of(crawler.settings, source) == rights
    path.write_text("{}")
    assert rights_of(crawler.settings, source) != rights


def test_a_creators_video_that_a_listing_shows_too_is_followed_for_good(crawler):
    video = make_video(1)
    with PeerTubeStandIn(video) as site:
        creator = identify(site.url + site.creator_path, "peertube")
        listing = identify(site.url + "/", "peertube")
        crawler.crawl(creator, listing)
        site.fault("videos.start", Reply.of_json({"total": 0, "data": []}))
        assert crawler.crawl(creator, listing, day=40) == {"complete": 1}
