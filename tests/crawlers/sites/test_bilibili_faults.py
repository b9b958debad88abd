"""Faults that other crawlers' users have met. Each has its own server, and one crawl meets all."""

import json
import time
from contextlib import ExitStack
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from crawlers.sample_site.model import SampleComment
from crawlers.sample_site.server import LoopbackSite, Reply
from crawlers.sites.bilibili.segments import encode_segment
from storage.records import Outcome
from tests.crawlers.harness import (
    add_comment,
    add_danmaku,
    make_video,
    sample_site,
    targets,
    texts,
    video_source,
)

THREADS, REPLIES, SEGMENTS, DOCUMENT = "/reply/wbi/main", "/reply/reply", r"seg\.so", "^/video/"
NEWEST = rf"{THREADS}.*mode=2"

SCENARIOS = {}


def scenario(**video_fields):
    def register(arrange):
        SCENARIOS[arrange.__name__] = video_fields, arrange
        return arrange

    return register


def answers(name, pattern, reply, threads=2, **options):
    """A scenario in which some requests get a fixed reply."""

    def arrange(case):
        add_danmaku(case.video, 5)
        case.site.fault(pattern, reply, **options)

    SCENARIOS[name] = {"threads": threads}, arrange


def edit(case, pattern, change, **options):
    """Change the data of the site's own reply."""

    def interfere(request):
        envelope = json.loads(case.site.respond(request).body)
        change(envelope["data"])
        return Reply.of_json(envelope)

    case.site.fault(pattern, interfere, **options)


def edit_document(case, old, new):
    def interfere(request):
        html = case.site.respond(request).body
        assert old in html
        return Reply(html.replace(old, new))

    case.site.fault(DOCUMENT, interfere)


def code(number):
    return Reply.of_json({"code": number, "message": "", "ttl": 1})


@scenario(threads=2, replies={0: 5})
def pinned_twice(case):
    case.video.pinned = case.video.comments[0].rpid


@scenario(threads=30, is_walled=True)
def login_wall(case):
    edit(case, THREADS, lambda data: data["cursor"].update(all_count=4461))


@scenario(threads=50)
def null_second_page(case):
    edit(case, NEWEST, lambda data: data.update(replies=None), skip=1)


@scenario(threads=2)
def same_ids_for_ever(case):
    def never_end(data):
        data["replies"] = case.rows = getattr(case, "rows", data["replies"])
        offset = {"next_offset": str(len(case.site.requests))}
        data["cursor"].update(is_end=False, all_count=3, pagination_reply=offset)

    edit(case, THREADS, never_end)


@scenario(threads=2)
def same_cursor_for_ever(case):
    again = {"is_end": False, "all_count": 3, "pagination_reply": {"next_offset": "2"}}
    edit(case, THREADS, lambda data: data["cursor"].update(again))


@scenario(threads=121)
def short_page_and_pinned_again(case):
    case.video.pinned = case.video.comments[0].rpid

    def shorten(data):
        case.pinned_row = data["top_replies"][0]
        data["replies"].pop()
        data["cursor"]["pagination_reply"]["next_offset"] = "101"

    edit(case, NEWEST, shorten, times=1)
    edit(case, NEWEST, lambda data: data["replies"].append(case.pinned_row), skip=4, times=1)


@scenario(threads=2, replies={0: 25, 1: 5})
def empty_second_page_of_replies(case):
    case.site.fault(f"{REPLIES}.*pn=2", Reply(b""))


@scenario(part_seconds=[100, 700])
def two_parts(case):
    for second, part in (0, 1), (99, 1), (10, 2), (699, 2):
        add_danmaku(case.video, second, part)


@scenario()
def unknown_protobuf_field(case):
    add_danmaku(case.video, 0)
    plain = encode_segment([{"id": 2, "text": "开头", "sent": 1_700_000_000}])
    item = encode_segment([{"id": 1, "text": "未知", "offset_ms": 7}])[2:] + b"\x98\x06\x2a"
    case.site.fault(SEGMENTS, Reply(bytes([0x0A, len(item)]) + item + plain))


@scenario(threads=45)
def navigates_while_reading(case):
    leave = "<script>setInterval(() => { location.href = '/login' }, 30)</script></html>"
    edit_document(case, "</html>", leave)
    case.site.fault(THREADS, lambda request: time.sleep(0.2))


@scenario()
def awkward_values(case):
    case.video.title = "标题\x00\ud83d</script>"
    case.video.comments.append(SampleComment(7469460234094117690, "大数", 1, 1704038400))
    add_comment(case.video, text="前\x00后\ud83d")


@scenario(threads=3)
def too_many_requests(case):
    case.site.fault(THREADS, Reply(status=429, headers={"Retry-After": "2"}), times=1)


@scenario(threads=3)
def redirect_to_another_host(case):
    case.other = case.stack.enter_context(LoopbackSite())
    case.site.fault(DOCUMENT, Reply(status=302, headers={"Location": case.other.url + "/video/x"}))


@scenario(threads=3)
def page_calls_another_host(case):
    other = case.other = case.stack.enter_context(LoopbackSite())
    calls = f"""<script src="{other.url}/a.js"></script><iframe src="{other.url}/frame"></iframe>
        <link rel="preconnect" href="{other.url}"><script>
        fetch("{other.url}/fetch"); fetch("/hop"); navigator.sendBeacon("{other.url}/beacon");
        new WebSocket("{other.url.replace("http", "ws")}/socket"); open("{other.url}/window");
        new Worker(URL.createObjectURL(new Blob(['fetch("{other.url}/worker")'])));
        </script></html>"""
    edit_document(case, "</html>", calls)
    case.site.fault("^/hop", Reply(status=307, headers={"Location": other.url}))
    case.site.fault(THREADS, lambda request: time.sleep(0.5))


@scenario(threads=3)
def redirect_within_the_site(case):
    moved = Reply(status=301, headers={"Location": f"/video/av{case.video.aid}"})
    case.site.fault("^/video/BV", moved)


@scenario(threads=3)
def renamed_counters(case):
    edit_document(case, '"stat"', '"statistics"')


@scenario(threads=3)
def renamed_comment_rows(case):
    edit(case, THREADS, lambda data: data.update(rows=data.pop("replies")))


@scenario(threads=3)
def robots_bar_the_api(case):
    add_danmaku(case.video, 5)
    case.site.robots = "User-agent: *\nDisallow: /x/\n"


@scenario(threads=3)
def robots_set_aside_when_authorised(case):
    case.site.robots = "User-agent: *\nDisallow: /\n"
    case.is_authorised = True


answers("closed", THREADS, code(12061))
answers("http_412", THREADS, Reply("<html>出错啦</html>", 412))
answers("json_for_protobuf", SEGMENTS, code(-412))
answers("empty_comments", THREADS, Reply(b""))
answers("empty_document", DOCUMENT, Reply(b""))
answers("challenge", DOCUMENT, Reply("<script>window._riskdata_ = {}</script>"))
answers("long_retry_after", THREADS, Reply(status=429, headers={"Retry-After": "7200"}))
answers("too_fast_once", THREADS, code(-799), times=1)
answers("server_error_once", THREADS, Reply(status=502), times=1)
answers("server_error", THREADS, Reply(status=500))
answers("robots_unreachable", "robots", Reply(status=500))
answers("oversized", THREADS, Reply(b" " * (2 << 20)))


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


BLOCKS = (
    *("http_412", "json_for_protobuf", "empty_comments", "empty_document"),
    *("challenge", "long_retry_after"),
)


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


def test_a_changed_layout_lands_no_zeros_and_no_body(cases, shared_crawler):
    case = cases["renamed_counters"]
    assert (case.landed.video, case.landed.counters) == (None, [])
    pages = [page for page in shared_crawler.pages() if page.source.startswith(case.site.url + "/")]
    assert [page.body for page in pages if page.kind != "crawl.coverage"] == [None]
