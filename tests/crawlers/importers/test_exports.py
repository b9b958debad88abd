"""Other tools' exports, written here in their shapes."""

import csv
import gzip
import io
import json
import tempfile
from datetime import UTC, date, datetime
from pathlib import Path
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from crawlers.importers.options import ImportOptions
from crawlers.importers.reading import records_in
from crawlers.sites.bilibili.segments import encode_segment
from storage.errors import ReelpulseError

BVID = "BV17x411w7KC"
LONG_ID = 7469460234094117690
NEW_YEAR = datetime(2023, 12, 31, 16, tzinfo=UTC)
FETCHED = datetime(2024, 4, 12, 11, 55, 46, tzinfo=UTC)


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def as_jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_xlsx(rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet("Comments")
        for number, row in enumerate([rows[0], *(row.values() for row in rows)]):
            sheet.write_row(number, 0, [str(cell) if cell == LONG_ID else cell for cell in row])
    return content.getvalue()


FORMATS = {
    "a.csv": as_csv,
    "a.json": lambda rows: json.dumps(rows, indent=4),
    "a.jsonl": as_jsonl,
    "a.jsonl.gz": lambda rows: gzip.compress(as_jsonl(rows)),
    "a.xlsx": as_xlsx,
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("author", ["user_id", "creator_hash"])
@pytest.mark.parametrize(
    ("column", "key"), [("video_id", ("bilibili", BVID)), ("aweme_id", ("douyin", "170001"))]
)
def test_mediacrawler_comments(read, name, author, column, key):
    shared = {"create_time": 1704038400, column: "170001", author: "5", "nickname": "甲"}
    shared |= {"content": "好看", "sub_comment_count": "1", "last_modify_ts": 1712922946000}
    rows = [
        {"comment_id": LONG_ID, "parent_comment_id": "0", "like_count": 3, **shared},
        {"comment_id": "2", "parent_comment_id": LONG_ID, "like_count": "None", **shared},
    ]

    top, reply = read(FORMATS[name](rows), name)

    assert (top.platform, top.video_id) == key
    assert (top.posted_at, top.observed_at) == (NEW_YEAR, FETCHED)
    assert (top.comment_id, top.parent_comment_id, top.like_count) == (str(LONG_ID), None, 3)
    assert (reply.parent_comment_id, reply.like_count) == (str(LONG_ID), None)


@pytest.mark.parametrize("name", FORMATS)
def test_mediacrawler_videos(read, name):
    row = {"video_id": "170001", "title": "标题", "desc": "简介", "create_time": 1704038400}
    row |= {"user_id": 9, "nickname": "工作室", "liked_count": "7", "disliked_count": "0"}
    row |= {"video_play_count": "100", "video_favorite_count": "4", "video_share_count": ""}
    row |= {"video_coin_count": "3", "video_danmaku": "2", "video_comment": "1"}
    row |= {"last_modify_ts": 1712922946000, "video_url": "https://www.bilibili.com/video/av170001"}

    video, counters = read(FORMATS[name]([row]), name)

    assert (video.video_id, video.creator_name, video.published_at) == (BVID, "工作室", NEW_YEAR)
    assert (counters.snapshot_date, counters.view_count) == (date(2024, 4, 12), 100)
    assert (counters.comment_count, counters.danmaku_count, counters.coin_count) == (1, 2, 3)
    assert (counters.dislike_count, counters.share_count) == (None, None)


def test_yt_dlp_on_one_part_of_a_video(read):
    info = {
        "id": f"{BVID}_p2",
        "extractor_key": "BiliBili",
        "title": "合集 p02 下",
        "duration": 5.5,
    }
    info |= {"epoch": 1712922946, "view_count": 8, "uploader_id": "9", "formats": [{"id": 1}]}
    info["comments"] = [
        {"id": 11, "parent": "root", "text": "好看\ud83d", "timestamp": 1704038400},
        {"id": 12, "parent": 11, "text": "对", "like_count": 2, "author_is_uploader": True},
    ]

    video, counters, top, reply = read(info, "a.info.json")

    assert (video.video_id, video.title, video.duration_seconds) == (BVID, "合集", None)
    assert (counters.view_count, counters.observed_at) == (8, FETCHED)
    assert (top.video_id, top.text, top.parent_comment_id) == (BVID, "好看", None)
    assert (reply.parent_comment_id, reply.is_creator, reply.observed_at) == ("11", True, FETCHED)


def test_youtube_comment_downloader(read):
    shared = {"time": "2 years ago", "time_parsed": 1704038400.0, "author": "@a", "channel": "UC1"}
    rows = [
        {"cid": "Ug1", "text": "nice", "votes": "2.4K", "replies": "1", "reply": False, **shared},
        {"cid": "Ug1.x", "text": "yes", "votes": "0", "replies": "", "reply": True, **shared},
    ]

    top, reply = read(as_jsonl(rows), "abcdefghijk.json")

    assert (top.platform, top.video_id, top.posted_at) == ("youtube", "abcdefghijk", NEW_YEAR)
    assert (top.like_count, top.reply_count, top.parent_comment_id) == (2400, 1, None)
    assert (reply.comment_id, reply.parent_comment_id) == ("Ug1.x", "Ug1")


def test_json_that_nests_replies_in_comments_in_a_video(read):
    replies = [{"id": 2, "content": {"message": "对"}}]
    thread = {"id": 1, "content": {"message": "好看"}, "replies": replies}

    top, reply = read({"bvid": BVID, "title": "标题", "comments": [thread]}, "a.json")

    assert (top.video_id, top.text, top.parent_comment_id) == (BVID, "好看", None)
    assert (reply.video_id, reply.text, reply.parent_comment_id) == (BVID, "对", "1")


@pytest.mark.parametrize("name", ["回复", "reply_list", "subComments"])
def test_nested_replies_under_any_usual_name(read, name):
    thread = {
        "id": 1,
        "text": "好看",
        name: [{"id": 2, "text": "对"}],
        "labels": [{"text": "作者"}],
    }

    assert [comment.parent_comment_id for comment in read([thread], "a.json")] == [None, "1"]


@pytest.mark.parametrize(
    ("content", "videos"),
    [
        ({BVID: [{"text": "甲"}], "BV1xx411c7mD": [{"text": "乙"}]}, [BVID, "BV1xx411c7mD"]),
        ({"page1": [{"text": "甲"}], "page2": [{"text": "乙"}], "ads": [{"x": 1}]}, ["a", "a"]),
        ({"hot_comments": [{"text": "甲"}], "comments": [{"text": "乙"}]}, ["a", "a"]),
        (
            [{"id": name, "title": "标题", "comments": [{"text": "甲"}]} for name in "xy"],
            ["x", "y"],
        ),
    ],
)
def test_json_with_several_lists_loses_none(read, content, videos):
    assert [comment.video_id for comment in read(content, "a.json")] == videos


def pool(*texts):
    items = (f'<d p="{n}.5,1,25,0,1704038400,0,ab,{n + 1},10">{t}</d>' for n, t in enumerate(texts))
    return f'<?xml version="1.0" encoding="UTF-8"?><i><chatid>77</chatid>{"".join(items)}</i>'


@pytest.mark.parametrize(
    ("written", "text"),
    [("a\x16b", "ab"), ("a&#22;b", "ab"), ("a & b", "a & b"), (">_<", ">_<"), ("&lt;3", "<3")],
)
def test_sloppy_xml_loses_no_danmaku(read, written, text):
    assert [item.text for item in read(pool("一", written, "三"), "a.xml")] == ["一", text, "三"]


@given(st.lists(st.text("好<>&;#d/\"' ]![", min_size=1).filter(str.strip), max_size=5))
def test_any_text_in_xml_comes_back(texts):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.xml")
        path.write_text(pool(*map(escape, texts)), encoding="utf-8")
        records = list(records_in(path, ImportOptions(), ZoneInfo("UTC")))

    assert [record.text for record in records] == texts


def test_xml_and_protobuf_agree(read):
    segment = encode_segment([{"id": 1, "offset_ms": 500, "text": "好", "sent": 1704038400}])

    for [item] in (read(pool("好"), "a.xml"), read(segment, "7777-1.pb")):
        assert (item.platform, item.danmaku_id, item.offset_ms) == ("bilibili", "1", 500)
        assert (item.sent_at, item.video_id) == (NEW_YEAR, item.part_id)


def test_a_danmaku_file_named_after_its_video(read):
    [item] = read(pool("好"), f"标题 [{BVID}_p2].danmaku.xml")

    assert (item.video_id, item.part, item.part_id) == (BVID, 2, "77")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", '<!DOCTYPE i [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><i>&b;</i>', "entities"),
        ("a.xml", pool("一", "二")[:-9], "not whole XML"),
        ("a.xml", "<rss><item/></rss>", "no <d"),
        ("a.pb", '{"code":-412}', "not a whole danmaku segment"),
        ("a.json", '{"code":-412}', "no column is known"),
        ("a.csv", "", "empty"),
    ],
)
def test_a_wrong_file_is_refused_with_its_name_and_cause(read, name, content, cause):
    with pytest.raises(ReelpulseError, match=f"{name}.*{cause}"):
        read(content, name)
