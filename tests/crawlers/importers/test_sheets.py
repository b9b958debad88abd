"""Home-made sheets, and tables that use the marts' column names."""

import io
from datetime import UTC, date, datetime

import pytest
import xlsxwriter

from crawlers.importers.options import Kind
from reports.spreadsheets import write_csv, write_xlsx
from storage.errors import ReelpulseError
from storage.records import Comment, Counters, Danmaku, Refusal, Video

NEW_YEAR = datetime(2023, 12, 31, 16, tzinfo=UTC)
BVID = "BV17x411w7KC"


def ids(records):
    return [record.comment_id for record in records]


def test_a_gbk_sheet_with_a_title_a_total_and_a_second_header(read):
    header = "序号;评论内容;评论时间;点赞数;评论ID;上级评论ID\n"
    sheet = f"一月评论\n\n{header}1;好看;2024/1/1;1.2万;11;0\n;;;;;\n"
    sheet += f"{header}2;@小明 对;;;12;11\n合计;;;9;;"

    top, reply, total = read(sheet.encode("gbk"), "一月.csv")

    assert (top.platform, top.video_id, top.comment_id) == ("other", "一月", "11")
    assert (top.posted_at, top.like_count, top.parent_comment_id) == (NEW_YEAR, 12_000, None)
    assert (reply.text, reply.like_count, reply.parent_comment_id) == ("@用户 对", None, "11")
    assert total.reason == "line 8: a row of totals"


def workbook(sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def test_a_sheet_named_after_its_video(read):
    sheets = {name: [["评论"], ["好看"]] for name in (BVID, "BV1xx411c7mD")}

    assert [comment.video_id for comment in read(workbook(sheets), "a.xlsx")] == list(sheets)


def test_a_workbook_of_several_kinds_of_sheet(read):
    sheets = {
        "说明": [["备注"], ["仅供内部"]],
        "评论": [["评论ID", "内容", "日期"], [303897942961, 666, date(2024, 1, 1)]],
        "弹幕": [["内容", "时间"], ["高能", "01:58"]],
    }

    comment, danmaku = read(workbook(sheets), f"B站_{BVID}.xlsx")

    assert (comment.comment_id, comment.text, comment.posted_at) == (
        "303897942961",
        "666",
        NEW_YEAR,
    )
    assert (danmaku.platform, danmaku.video_id, danmaku.offset_ms) == ("bilibili", BVID, 118_000)


def test_a_date_and_a_time_in_two_columns(read):
    [comment] = read("Date,Time,Comment\n2024/1/1,8:00,nice\n")

    assert comment.posted_at == datetime(2024, 1, 1, tzinfo=UTC)


def test_columns_with_unlisted_names(read):
    [comment] = read("用户评论,评论发布的时间,被点赞数,注册时间\n好看,2024-01-01,3,2020-01-01\n")

    assert (comment.text, comment.posted_at, comment.like_count) == ("好看", NEW_YEAR, 3)


def test_rows_without_ids_keep_theirs_when_the_sheet_grows_or_is_sorted(read):
    before = ids(read("评论,点赞\n好看,1\n好看,2\n一般,0\n"))
    after = ids(read("点赞,评论\n0,新的\n7,一般\n9,好看\n9,好看\n"))

    assert len(set(before)) == 3
    assert set(before) < set(after)


def test_replies_in_a_column_beside_their_comment(read):
    records = read("Comments,Replies\n好看,同意\n好看,不对\n一般,\n")
    parents = {record.text: record.parent_comment_id for record in records}

    assert len(set(ids(records))) == 4
    assert parents == {"好看": None, "一般": None, "同意": ids(records)[0], "不对": ids(records)[0]}


@pytest.mark.parametrize(
    "cell",
    [
        "7469460234094117690",
        "\ufeff7469460234094117690",
        '"=""7469460234094117690"""',
        "'7469460234094117690",
    ],
)
def test_every_digit_of_an_id_survives(read, cell):
    assert ids(read(f"comment_id,text\n{cell},好\n")) == ["7469460234094117690"]


@pytest.mark.parametrize(
    "cells",
    [
        ["7.46946E+18"] * 3,
        ["7.469460234094118e+18"] * 3,
        ["7469460234094110000", "7469460234094110000", "7469460234094120000"],
    ],
)
def test_rounded_ids_merge_nothing(read, cells):
    records = read("comment_id,text\n" + "".join(f"{cell},好{n}\n" for n, cell in enumerate(cells)))

    assert ["rounded by a spreadsheet" in record.reason for record in records] == [True] * 3


def test_a_bad_row_is_refused_alone_and_keeps_only_masked_text(read):
    sheet = "昵称,评论,点赞\n甲,好看,1\n乙,打13812345678,小红\n丙,,1\n丁,多,了,一列\n"

    good, *refusals = read(sheet)

    assert good.text == "好看"
    assert refusals == [
        Refusal(reason="line 3: like_count is not a count", content="打***********"),
        Refusal(reason="line 4: the text is empty", content=""),
        Refusal(reason="line 5: 4 field(s) where the header has 3", content=""),
    ]


def test_text_stays_text(read):
    records = read("text,likes\n=1+1,\n<script>,\nNone,\n好\x00看,\n")

    assert [record.text for record in records] == ["=1+1", "<script>", "None", "好看"]


@pytest.mark.parametrize(
    ("sheet", "message", "cure"),
    [
        (
            "内容,评论\n甲,乙\n",
            "'内容' and '评论'.*--column text=评论",
            {"columns": {"text": "评论"}},
        ),
        ("评论,评论\n甲,乙\n", "--column text=2", {"columns": {"text": "2"}}),
        ("ID,评论\n小明,乙\n", "--column author_id=ID", {"columns": {"author_id": "ID"}}),
        ("id,text\n7,乙\n7,丙\n", "--column video_id=id", {"columns": {"video_id": "id"}}),
        ("ID,Comment\njohn_doe,乙\nmary,丙\n", "author_id=ID", {"columns": {"author_id": "ID"}}),
        ("ID,弹幕内容\n小明,乙\n", "--column danmaku_id=", {"columns": {"author_id": "ID"}}),
        ("cid,text\n1660054944,乙\n1660054944,丙\n", "'cid'", {"columns": {"comment_id": ""}}),
        (
            "评论ID,评论\n" + "".join(f"1660054944,{text}\n" for text in "乙丙丁戊己"),
            "leave it out with --column comment_id=",
            {"columns": {"comment_id": ""}},
        ),
        (
            "播放量,点赞数,评论内容\n5000,99,乙\n5000,99,丙\n",
            "'点赞数' could be the comment's or its video's",
            {"columns": {"like_count": ""}},
        ),
        (
            "content,观众说\n\"{'members': ['小明']}\",乙\n",
            "no column is known",
            {"columns": {"text": "观众说"}},
        ),
        ("观众说,几楼\n乙,1\n", "'观众说'.*--column text=NAME", {"columns": {"text": "观众说"}}),
        ("评论内容,弹幕内容\n甲,乙\n", "--kind danmaku", {"kind": Kind.DANMAKU}),
        ("note_id,content\nabc,乙\n", "Xiaohongshu.*--platform", {"platform": "xhs"}),
    ],
)
def test_a_doubt_names_the_flag_that_settles_it(read, sheet, message, cure):
    with pytest.raises(ReelpulseError, match=message):
        read(sheet)

    assert read(sheet, **cure)[0].text == "乙"


@pytest.mark.parametrize(
    ("column", "cell", "options", "key"),
    [
        ("aid", "170001", {"platform": "B站"}, ("bilibili", BVID)),
        ("视频", "av170001", {}, ("bilibili", BVID)),
        ("video_id", f"{BVID}_p2", {}, ("bilibili", BVID)),
        ("视频链接", f"https://www.bilibili.com/video/{BVID}/?p=1", {}, ("bilibili", BVID)),
        ("视频链接", "https://www.douyin.com/video/73", {}, ("douyin", "73")),
        ("video_url", "https://youtu.be/a-b_c?t=3", {}, ("youtube", "a-b_c")),
        ("链接", f"https://www.bilibili.com/video/{BVID}", {}, ("bilibili", BVID)),
        ("链接", "https://space.bilibili.com/86753", {}, ("other", "sheet")),
        ("视频链接", "https://v.douyin.com/iAb/", {}, ("douyin", "https://v.douyin.com/iAb/")),
        ("episode", "86", {"platform": "bilibili"}, ("bilibili", "86")),
        ("video_id", "170001", {}, ("other", "170001")),
        ("episode", "86", {"video": "av170001"}, ("bilibili", BVID)),
    ],
)
def test_videos_get_the_crawlers_keys(read, column, cell, options, key):
    [comment] = read(f"text,{column}\n好看,{cell}\n", **options)

    assert (comment.platform, comment.video_id) == key


def test_a_folder_named_after_its_video(read):
    assert read("text\n好\n", f"{BVID}/comments.csv")[0].video_id == BVID


def test_an_export_of_the_marts_keeps_its_numeric_videos(read):
    assert read("platform,video_id,text\nbilibili,170001,好\n")[0].video_id == BVID
    assert read("platform,video_id,text,model_version\nbilibili,86,好,1\n")[0].video_id == "86"


def test_a_flag_merges_no_videos(read):
    with pytest.raises(ReelpulseError, match="more than one video"):
        read("text,video_id\n好,a\n好,b\n", video="c")


def test_the_marts_own_columns(read):
    [comment] = read(
        "platform,comment_id,video_id,parent_comment_id,root_comment_id,depth,author_key,is_creator,"
        "text,posted_at,comment_date,like_count,reply_count\n"
        f"youtube,c3,'-v,c2,c1,3,{'ab' * 12},true,'=1+1,2024-01-01 00:00:00+08:00,2024-01-01,5,0\n"
    )
    [danmaku] = read(
        "platform,danmaku_id,video_id,part,offset_ms,text,sent_at\nacfun,d,9,2,900,好,2024-01-01\n"
    )
    [video] = read(
        "platform,video_id,creator_id,title,duration_seconds,cast_names,tags\n"
        'douyin,9,c,标题,61,"[""甲, 乙""]",美食、旅行\n'
    )
    [counters] = read(
        "platform,video_id,snapshot_date,view_count,view_gain,score\nother,9,2024-01-01,10,4,9.5\n"
    )

    assert comment == Comment(
        platform="youtube",
        video_id="-v",
        observed_at=comment.observed_at,
        comment_id="c3",
        parent_comment_id="c2",
        root_comment_id="c1",
        text="=1+1",
        author_key="ab" * 12,
        is_creator=True,
        posted_at=NEW_YEAR,
        like_count=5,
        reply_count=0,
    )
    assert [type(record) for record in (danmaku, video, counters)] == [Danmaku, Video, Counters]
    assert (danmaku.danmaku_id, danmaku.part, danmaku.offset_ms) == ("d", 2, 900)
    assert (video.duration_seconds, video.cast_names, video.tags) == (
        61,
        ["甲, 乙"],
        ["美食", "旅行"],
    )
    assert (counters.snapshot_date, counters.observed_at) == (date(2024, 1, 1), NEW_YEAR)
    assert (counters.view_count, counters.score, counters.like_count) == (10, 9.5, None)


def test_counts_need_their_day(read):
    sheet = f"BV号,标题,播放量,评论\n{BVID},标题,3亿,12\n"

    assert [type(record) for record in read(sheet)] == [Video]
    _, counters = read(sheet, as_of=date(2024, 1, 1))
    assert (counters.snapshot_date, counters.view_count) == (date(2024, 1, 1), 300_000_000)
    with pytest.raises(ReelpulseError, match="--as-of"):
        read(f"BV号,播放量\n{BVID},5\n")


@pytest.mark.parametrize(("name", "export"), [("a.csv", write_csv), ("a.xlsx", write_xlsx)])
def test_our_own_export_comes_back_as_it_was(read, name, export):
    texts = ["=1+1", "6.6", "@用户 看", "'好"]
    rows = [("douyin", str(7469460234094117690 + n), text) for n, text in enumerate(texts)]
    content = io.BytesIO()
    export(["platform", "comment_id", "text"], rows, content)

    assert [(c.platform, c.comment_id, c.text) for c in read(content.getvalue(), name)] == rows


def test_milliseconds_in_a_sheet_that_is_sorted_by_them(read):
    rows = "".join(f"高能,{offset}\n" for offset in range(0, 60_000, 100))

    assert read(f"弹幕内容,出现时间\n{rows}")[-1].offset_ms == 59_900


def test_positions_that_excel_took_for_hours(read):
    sheet = "弹幕内容,出现时间\n甲,1:58:00\n乙,0:09:00\n丙,{}\n"

    assert read(sheet.format("12:01:00"))[0].offset_ms == 118_000
    assert read(sheet.format("0:12:01"))[0].offset_ms == 118 * 60_000


def test_a_comments_own_columns_win_over_those_of_its_reply(read):
    header = ",".join(
        f"{level}级评论{name}" for level in "一二" for name in ("内容", "时间", "点赞数")
    )

    top, reply = read(f"{header}\n好看,2024-01-01,1,同意,2024-01-02,2\n")

    assert (top.posted_at, top.like_count, reply.text) == (NEW_YEAR, 1, "同意")
