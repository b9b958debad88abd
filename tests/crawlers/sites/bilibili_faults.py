"""Faults that other crawlers' users have met, each as a way to arrange the sample site."""

import json
import time

from crawlers.sample_site.model import SampleComment
from crawlers.sample_site.server import LoopbackSite, Reply
from crawlers.sites.bilibili.segments import encode_segment
from tests.crawlers.harness import add_comment, add_danmaku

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
        new WebSocket("{other.url.replace("http", "ws")}/socket");
        fetch(open("{other.url}/window") ? "/window-opened" : "/window-refused");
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
