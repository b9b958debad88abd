"""Ten invented days of two creators, ending yesterday. Day 9 is the eventful one."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests import studio as records

TODAY = datetime.now(ZoneInfo("Asia/Shanghai")).date()
DAY_COUNT = 10
YESTERDAY = TODAY - timedelta(days=1)
_FIRST = (TODAY - records.DAY_ONE.date()).days - DAY_COUNT

HIT = "bilibili:hit"
HOSTILE_TITLE = '夜市<script>alert(1)</script>"&\r\nBcc: x@example.com =?utf-8?q?spoof?='
HOSTILE_TEXT = '=HYPERLINK("x")<img src=x onerror=alert(1)>{{ 7 * 7 }}%(member_id)s'
# Whatever is the rival's contains one of these.
RIVAL_MARKS = ("对手", "9,876,543", "9876543")

PRAISE = ["剪辑太棒了，非常喜欢", "配乐真好听，爱了", "画面好美，太好看了", "剧情很精彩，支持"]
COMPLAINTS = ["广告太多了，真恶心", "剧情太烂了，很失望", "剪辑太差了，难看死了"]


def land_story(studio):
    studio.land(*_mei(), *_rival())
    for day in (8, 9):
        outcomes = {"hit": "complete", "usual0": "complete", "usual1": "complete"}
        if day == 9:
            outcomes |= {"usual0": "gone", "usual1": "closed"}
        # A night's crawl ends just after midnight.
        ended_at = _noon(day) + timedelta(hours=12, seconds=1)
        crawls = [
            records.coverage(outcome, day, video_id=video_id, observed_at=ended_at)
            for video_id, outcome in outcomes.items()
        ]
        studio.land(*crawls, kind="crawl", night=_noon(day).date())


def _noon(day):
    return records.at(_FIRST + day)


def _video(video_id, title, creator, published, daily_views):
    yield records.video(
        _FIRST,
        video_id=video_id,
        title=title,
        creator_id=creator[0],
        creator_name=creator[1],
        published_at=_noon(published),
    )
    for age, day in enumerate(range(published, DAY_COUNT)):
        views = daily_views * (age + 1)
        yield records.counters(_FIRST + day, video_id=video_id, view_count=views, like_count=age)


def _comment(comment_id, text, day, video_id="hit", **fields):
    return records.comment(
        comment_id, text, _FIRST + day, video_id=video_id, posted_at=_noon(day), **fields
    )


def _mei():
    mei = ("mei", "小梅")
    for number in range(3):
        yield from _video(f"usual{number}", f"日常第{number}期", mei, number, 1000 + number * 100)
    yield from _video("hit", HOSTILE_TITLE, mei, 5, 9000)
    for day in range(5, DAY_COUNT):
        for number in range(40):
            is_complaint = number < (28 if day == 9 else 4)
            texts = COMPLAINTS if is_complaint else PRAISE
            yield _comment(f"{day}-{number}", texts[number % len(texts)], day, like_count=number)
    yield _comment("hostile", HOSTILE_TEXT, 9, like_count=900)
    yield _comment("markup", "<b>太烂了，难看死了，很失望</b>", 9, like_count=800)
    yield _comment("question", "请问这家店在哪里？", 9, like_count=700)
    yield _comment("reply", "同问，想去吃螺蛳粉", 9, parent="question")
    yield _comment("deeper", "在老街东头", 9, parent="reply")
    yield _comment("misread", "画面好美，太好看了", 7, video_id="usual2")
    for number in range(60):
        offset_ms = 30_000 + number * 50 if number < 45 else number * 1000
        yield records.danmaku(
            f"d{number}", "太好看了", _FIRST + 9, video_id="hit", part=1, offset_ms=offset_ms
        )


def _rival():
    yield from _video("secret", "对手的新片", ("rival", "对手频道"), 9, 9_876_543)
    yield _comment("theirs", "对手的螺蛳粉太烂了，失望", 9, video_id="secret", like_count=9_876_543)
