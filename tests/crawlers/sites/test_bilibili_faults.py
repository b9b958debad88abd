"""Each fault has its own server, and one crawl meets them all."""

from contextlib import ExitStack
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from storage.records import Outcome
from tests.crawlers.harness import make_video, sample_site, targets, texts, video_source
from tests.crawlers.sites.bilibili_faults import SCENARIOS

BLOCKS = (
    *("http_412", "json_for_protobuf", "empty_comments", "empty_document"),
    *("challenge", "long_retry_after"),
)


@pytest.fixture(scope="module")
def cases(shared_crawler):
    shared_crawler.set(response_megabytes=1)
    arranged, sources = {}, []
    with ExitStack() as stack:
        for aid, (name, (fields, arrange)) in enumerate(SCENARIOS.items(), start=1):
            video, neighbour = make_video(aid, **fields), make_video(1000 + aid)
            site = stack.enter_context(sample_site(video, neighbour))
            case = arranged[name] = SimpleNamespace(
                video=video, neighbour=neighbour, site=site, stack=stack, is_authorised=False
            )
            arrange(case)
            site.advance_to(0)
            sources.append(video_source(site, video, is_authorised=case.is_authorised))
        shared_crawler.crawl(*sources)
        # What follows a block is refused before any browser is needed.
        blocked = [arranged[name] for name in BLOCKS]
        for case in blocked:
            case.sent_before = len(case.site.requests)
        shared_crawler.crawl(*(video_source(case.site, case.neighbour) for case in blocked))
    landed = shared_crawler.landed()
    for case in arranged.values():
        case.landed, case.next_door = landed[case.video.bvid], landed[case.neighbour.bvid]
    return arranged


@pytest.mark.parametrize(
    ("name", "outcome", "fetched", "advertised"),
    [
        ("pinned_twice", Outcome.COMPLETE, 7, 7),
        ("login_wall", Outcome.LOGIN_REQUIRED, 3, 4461),
        ("same_ids_for_ever", Outcome.CAPPED, 2, 3),
        ("same_cursor_for_ever", Outcome.CAPPED, 2, 3),
        ("short_page_and_pinned_again", Outcome.COMPLETE, 121, 121),
        ("empty_second_page_of_replies", Outcome.CAPPED, 17, 32),
        ("navigates_while_reading", Outcome.COMPLETE, 45, 45),
        ("closed", Outcome.CLOSED, 0, 2),
        ("too_many_requests", Outcome.COMPLETE, 3, 3),
        ("too_fast_once", Outcome.COMPLETE, 2, 2),
        ("server_error_once", Outcome.COMPLETE, 2, 2),
        ("server_error", Outcome.CAPPED, 0, 2),
        ("robots_unreachable", Outcome.CAPPED, 0, None),
        ("oversized", Outcome.CAPPED, 0, 2),
        ("redirect_to_another_host", Outcome.CAPPED, 0, None),
        ("page_calls_another_host", Outcome.COMPLETE, 3, 3),
        ("redirect_within_the_site", Outcome.COMPLETE, 3, 3),
        ("renamed_counters", Outcome.UNPARSEABLE, 0, None),
        ("renamed_comment_rows", Outcome.UNPARSEABLE, 0, 3),
        ("robots_bar_the_api", Outcome.ROBOTS_DISALLOWED, 0, 3),
        ("robots_set_aside_when_authorised", Outcome.COMPLETE, 3, 3),
    ],
)
def test_outcome(cases, name, outcome, fetched, advertised):
    landed = cases[name].landed
    assert landed.verdict == (outcome, fetched, advertised), landed.coverage.detail
    assert len(landed.comments) == fetched
    assert (landed.coverage.detail is None) == (outcome is Outcome.COMPLETE)


@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_stops_that_site_for_the_night(cases, name):
    case = cases[name]
    assert case.landed.coverage.outcome is Outcome.BLOCKED
    assert case.next_door.coverage.outcome is Outcome.BLOCKED
    assert len(case.site.requests) == case.sent_before


def test_a_null_second_page_keeps_the_first_and_does_not_loop(cases):
    case = cases["null_second_page"]
    assert case.landed.coverage.outcome is Outcome.CAPPED
    assert texts(case.video.comments[-20:]) <= texts(case.landed.comments)
    assert len(targets(case.site, "mode=2")) == 2


@pytest.mark.parametrize("name", ["closed", "robots_bar_the_api"])
def test_without_comments_the_rest_is_kept(cases, name):
    landed = cases[name].landed
    assert (landed.video.title, landed.counters[0].view_count) == (cases[name].video.title, 1000)
    assert len(landed.danmaku) == (name == "closed")


def test_robots_govern_the_pages_own_requests(cases):
    assert targets(cases["robots_bar_the_api"].site, "/x/") == []


def test_each_part_has_its_own_segments(cases):
    case = cases["two_parts"]
    first, second = (str(case.video.cid(part)) for part in (1, 2))
    asked = [one.parameters for one in case.site.requests if "seg.so" in one.path]
    assert [(one["oid"], one["segment_index"]) for one in asked] == [
        (first, "1"),
        (second, "1"),
        (second, "2"),
    ]
    assert [(one.part, one.part_id, one.offset_ms) for one in case.landed.danmaku] == [
        (1, first, 0),
        (1, first, 99_000),
        (2, second, 10_000),
        (2, second, 699_000),
    ]


def test_an_unknown_field_and_a_zero_offset_are_both_read(cases):
    found = {one.text: one.offset_ms for one in cases["unknown_protobuf_field"].landed.danmaku}
    assert found == {"未知": 7, "开头": 0}


def test_awkward_values_survive(cases):
    landed = cases["awkward_values"].landed
    comments = {comment.text: comment for comment in landed.comments}
    assert comments.keys() == {"大数", "前后"}
    assert comments["大数"].comment_id == "7469460234094117690"
    assert f"{comments['大数'].posted_at.astimezone(ZoneInfo('Asia/Shanghai')):%F}" == "2024-01-01"
    assert landed.video.title == "标题</script>"


def test_retry_after_is_honoured(cases):
    refused, repeated = (one.at for one in cases["too_many_requests"].site.requests[-2:])
    assert repeated - refused >= 2


@pytest.mark.parametrize("name", ["redirect_to_another_host", "page_calls_another_host"])
def test_another_host_is_never_contacted(cases, name):
    assert cases[name].other.requests == []


def test_a_page_opens_no_window_over_the_tab(cases):
    assert targets(cases["page_calls_another_host"].site, "/window-") == ["/window-refused"]


def test_a_changed_layout_lands_no_zeros_and_no_body(cases, shared_crawler):
    case = cases["renamed_counters"]
    assert (case.landed.video, case.landed.counters) == (None, [])
    pages = [page for page in shared_crawler.pages() if page.source.startswith(case.site.url + "/")]
    assert [page.body for page in pages if page.kind != "crawl.coverage"] == [None]
