"""What every adapter must do. Each site is crawled for two nights, through Chromium or HTTP."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from crawlers.sample_site.server import Reply
from crawlers.sites import identify
from storage.records import Outcome
from tests.crawlers.harness import CREATOR, add_comment, add_danmaku, make_video, targets, texts
from tests.crawlers.stand_ins.acfun import AcFunStandIn
from tests.crawlers.stand_ins.bilibili import BilibiliStandIn
from tests.crawlers.stand_ins.clips import ClipsStandIn, manual_recipe, save_recipe
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn
from tests.crawlers.stand_ins.youtube import KEY, YouTubeStandIn

STAND_INS = (BilibiliStandIn, AcFunStandIn, PeerTubeStandIn, YouTubeStandIn, ClipsStandIn)
WITH_DANMAKU = {"bilibili", "acfun"}
PRIVATE = "问问 @观众7654001 电话13812345678"
MARKUP = "=1+1 <script>alert(1)</script>"

each_site = pytest.mark.parametrize("name", [stand_in.name for stand_in in STAND_INS])


def build(stand_in, first_aid, stack):
    busy = make_video(first_aid, threads=205, replies={0: 23, 204: 6}, part_seconds=[30, 10])
    add_comment(busy, parent=busy.comments[-1], text="第三层")
    add_comment(busy, text=PRIVATE)
    add_comment(busy, text=MARKUP)
    add_danmaku(busy, 25)
    add_danmaku(busy, 0, part=2)
    silent, missing, barred, blocked, changed = (make_video(first_aid + n) for n in range(1, 6))
    site, strict, hostile, redesigned = (
        stack.enter_context(stand_in(*videos))
        for videos in ((busy, silent), (barred,), (blocked,), (changed,))
    )
    strict.robots = "User-agent: Reelpulse\nDisallow: /\n"
    hostile.fault("^/(?!robots)", Reply("<h1>Stop</h1>", 412))
    redesigned.fault("^/(?!robots)", Reply('{"redesigned": true}'))
    addresses = [site.url + site.creator_path] + [
        server.url + server.video_path(video)
        for server, video in (
            (site, missing),
            (strict, barred),
            (hostile, blocked),
            (redesigned, changed),
        )
    ]
    sources = [identify(address, stand_in.name) for address in addresses]
    return SimpleNamespace(**locals())


@pytest.fixture(scope="module")
def crawled(shared_crawler):
    crawler = shared_crawler
    crawler.set(youtube_api_key=KEY)
    save_recipe(crawler.settings, manual_recipe())
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("REELPULSE_HOME", str(crawler.settings.home))
        cases = {one.name: build(one, 100 * n, stack) for n, one in enumerate(STAND_INS, start=1)}
        crawler.crawl(*(source for case in cases.values() for source in case.sources))
        first = crawler.landed()
        for case in cases.values():
            case.first = {video.aid: first[case.site.id_of(video)] for video in videos_of(case)}
            case.first_texts = texts(case.busy.comments)
            add_comment(case.busy, parent=case.busy.comments[204], day=1, text="次日的回复")
            add_comment(case.busy, day=1, text="次日的评论")
            case.site.advance_to(1)
            case.first_requests = len(targets(case.site, "omment") + targets(case.site, "reply"))
            case.site.requests.clear()
        crawler.crawl(*(case.sources[0] for case in cases.values()), day=1)
    second = crawler.landed()
    for case in cases.values():
        case.second = second[case.site.id_of(case.busy)]
    return cases


def videos_of(case):
    return case.busy, case.silent, case.missing, case.barred, case.blocked, case.changed


@each_site
def test_a_creators_page_yields_each_video_with_its_counters(crawled, name):
    case = crawled[name]
    for video in case.busy, case.silent:
        landed = case.first[video.aid]
        assert (landed.video.platform, landed.video.title) == (name, video.title)
        assert landed.video.creator_id == case.sources[0].target_id
        assert landed.video.creator_name == CREATOR.name
        assert landed.video.published_at.timestamp() == video.posted
        [counters] = landed.counters
        assert (counters.view_count, counters.comment_count) == (1000, len(landed.comments))
        assert counters.score is None


@each_site
def test_every_comment_arrives_once(crawled, name):
    case = crawled[name]
    landed = case.first[case.busy.aid]
    assert texts(landed.comments) == case.first_texts - {PRIVATE} | {"问问 @用户 电话***********"}
    assert landed.verdict == (Outcome.COMPLETE, 237, 237)
    assert case.first[case.silent.aid].verdict == (Outcome.COMPLETE, 0, 0)


@each_site
def test_replies_hang_under_their_parents(crawled, name):
    case = crawled[name]
    comments = {one.comment_id: one for one in case.first[case.busy.aid].comments}
    written = {one.rpid: one for one in case.busy.comments}
    # YouTube has only two levels.
    expected = {
        one.text: written[one.root if name == "youtube" else one.parent].text
        for one in written.values()
        if one.parent and one.text in case.first_texts
    }
    replies = [one for one in comments.values() if one.parent_comment_id]
    assert {one.text: comments[one.parent_comment_id].text for one in replies} == expected
    assert all(one.posted_at and len(one.author_key) == 24 for one in comments.values())


@each_site
def test_danmaku_keep_their_part_and_moment(crawled, name):
    case = crawled[name]
    found = {(one.danmaku_id, one.part, one.offset_ms) for one in case.first[case.busy.aid].danmaku}
    sent = {(str(one.danmaku_id), one.part, one.offset_ms) for one in case.busy.danmaku}
    assert found == (sent if name in WITH_DANMAKU else set())


@each_site
def test_failures_are_outcomes_and_never_zeros(crawled, name):
    case = crawled[name]
    expected = {
        case.missing: Outcome.GONE,
        case.barred: Outcome.ROBOTS_DISALLOWED,
        case.blocked: Outcome.BLOCKED,
        case.changed: Outcome.UNPARSEABLE,
    }
    for video, outcome in expected.items():
        landed = case.first[video.aid]
        assert landed.verdict == (outcome, 0, None)
        assert (landed.video, landed.counters) == (None, [])
    assert targets(case.strict) == ["/robots.txt"]


@each_site
def test_the_next_night_adds_what_is_new(crawled, name):
    case = crawled[name]
    assert {"次日的评论", "次日的回复"} <= texts(case.second.comments)
    assert case.second.verdict == (Outcome.COMPLETE, 239, 239)
    assert len(case.second.counters) == 2
    if name != "clips":  # A recipe cannot tell in what order a site lists its comments.
        assert len(targets(case.site, "omment") + targets(case.site, "reply")) < case.first_requests


@each_site
def test_requests_say_who_is_asking(crawled, name):
    assert all("Reelpulse/" in one.headers["user-agent"] for one in crawled[name].site.requests)


def test_nothing_that_identifies_a_viewer_lands(crawled, shared_crawler):
    stored = repr([(page.source, page.body, page.context) for page in shared_crawler.pages()])
    for secret in (
        "观众",
        "'7654",
        "/7654",
        " 7654",
        "face.png",
        "13812345678",
        "IP属地",
        "redesigned",
        KEY,
    ):
        assert secret not in stored
