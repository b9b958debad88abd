"""Imports into real stores, and what the loader then makes of them."""

import io
import json
from datetime import UTC, datetime

import pytest
import xlsxwriter
from typer.testing import CliRunner

from crawlers.importers.importer import Importer
from crawlers.importers.options import ImportOptions
from crawlers.parsing import parse_page
from crawlers.sites.bilibili.parsing import COMMENTS
from reelpulse.cli import app
from storage.connections import select
from storage.errors import ReelpulseError
from storage.landing import LandingZone, Page
from storage.loader import load
from storage.settings import Settings
from tests.importing import import_file

BVID = "BV17x411w7KC"
CRAWLED_AT = datetime(2024, 6, 1, tzinfo=UTC)


@pytest.fixture
def land(stores, write):
    return lambda content, name="sheet.csv": import_file(stores, write(content, name))


@pytest.fixture
def latest(stores):
    """Loads, and gives one column of each comment by the warehouse's rule: the latest wins."""

    def latest(column):
        load(stores, parse_page)
        query = f"select comment_id, {column} from raw.comments order by observed_at, batch_id"
        return dict(select(stores, f"{query}, position"))

    return latest


def counts(summary):
    return summary.read_count, summary.new_count, summary.repeated_count, summary.refused_count


def crawl(landing, likes):
    row = {"rpid": "90000000001", "parent": 0, "root": 0, "message": "好看", "like": likes}
    page = Page(
        kind=COMMENTS,
        source="test",
        fetched_at=CRAWLED_AT,
        body=[{**row, "author": None, "replies": []}],
        context={"video_id": BVID, "creator": None},
    )
    batch = landing.open_batch("crawl", "test", CRAWLED_AT.date())
    landing.land(batch, page)
    landing.seal(batch)


@pytest.mark.parametrize("is_loaded", [False, True])
def test_the_summary_knows_earlier_imports(land, latest, is_loaded):
    assert counts(land("comment_id,text\n1,甲\n2,乙\n1,甲\n3,\n")) == (4, 2, 1, 1)
    if is_loaded:
        latest("text")

    assert counts(land("comment_id,text\n2,乙\n4,丁\n")) == (2, 1, 1, 0)
    assert latest("text") == {"1": "甲", "2": "乙", "4": "丁"}


@pytest.mark.parametrize("is_loaded", [False, True])
def test_videos_counters_and_danmaku_repeat_too(stores, land, is_loaded):
    sheets = [
        ("video_id,title\na,甲\n", "b,乙\n"),
        ("video_id,snapshot_date,view_count\na,2024-01-01,1\n", "a,2024-01-02,2\n"),
        ("danmaku_id,text\n1,甲\n", "2,乙\n"),
    ]
    for sheet, _ in sheets:
        land(sheet)
    if is_loaded:
        load(stores, parse_page)

    assert [counts(land(sheet + row)) for sheet, row in sheets] == [(2, 1, 1, 0)] * 3


def test_the_same_file_lands_once_unless_it_was_undone(land, landing, latest):
    sheet = "昵称,评论\n甲,好看\n乙,好看\n"
    first, again = land(sheet), land(sheet)
    assert (again.batch_id, counts(again)) == (None, (2, 0, 2, 0))

    landing.undo(first.batch_id)
    assert latest("text") == {}

    assert counts(land(sheet)) == (2, 2, 0, 0)
    assert list(latest("text").values()) == ["好看", "好看"]


def test_one_author_at_one_time_is_one_comment(land):
    rows = (
        "甲,好看,2024-01-01 10:05\n" * 2 + "乙,好看,2024-01-01 10:05\n" + "丙,好看,2024-01-01\n" * 2
    )

    assert counts(land(f"昵称,评论,时间\n{rows}")) == (5, 4, 1, 0)


@pytest.mark.parametrize(
    ("extra", "old", "new"),
    [
        ("last_modify_ts", "1,好,9,1712000000000", "1,好,5,1713000000000"),
        ("posted_at", "1,好,9,\n2,对,1,2024-01-01", "1,好,5,\n2,对,7,\n3,新,0,2024-02-01"),
        ("posted_at", "1,好,3,2024-01-01", "1,好,5,2024-01-01"),
        ("note", "1,好,3,", "1,好,5,"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_newer_export_wins_in_either_order(land, latest, extra, old, new, step):
    for rows in [old, new][::step]:
        land(f"comment_id,text,like_count,{extra}\n{rows}\n")

    assert latest("like_count")["1"] == 5


def test_a_later_file_edits_a_text(land, latest):
    land("comment_id,text,posted_at\n1,好,2024-01-01\n2,新,2024-02-01\n")
    land("comment_id,text,posted_at\n1,改了,2024-01-01\n")

    assert latest("text") == {"1": "改了", "2": "新"}


@pytest.mark.parametrize(
    "sheet",
    [
        "comment_id,video_id,content,like_count,last_modify_ts\n90000000001,170001,好看,99,1712000000",
        "rpid,content,like\n90000000001,好看,99\n",
    ],
)
def test_an_import_meets_its_crawled_twin_and_spoils_nothing(land, landing, latest, sheet):
    crawl(landing, likes=50)
    latest("text")

    assert counts(land(sheet)) == (1, 0, 1, 0)
    assert latest("like_count") == {"90000000001": 50}
    assert latest("video_id") == {"90000000001": BVID}


def test_a_renamed_copy_makes_no_second_video(land, latest):
    land("comment_id,text\n1,甲\n", "a.csv")
    land("comment_id,text\n1,甲\n2,乙\n", "a (1).csv")

    assert latest("video_id") == {"1": "a", "2": "a"}


@pytest.mark.parametrize("sheet", ["text\n好看\n{0}\n{0}了\n", "id,text\n1,好看\n2,{0}\n3,{0}了\n"])
def test_files_that_share_only_a_name_are_two_videos(land, latest, sheet):
    first, second = sheet.format("甲"), sheet.format("乙")
    land(first, "a/comments.csv")

    assert counts(land(second, "b/comments.csv")) == (3, 3, 0, 0)
    assert counts(land(first, "copy/comments.csv")) == (3, 0, 3, 0)
    assert counts(land(second, "b/comments.csv")) == (3, 0, 3, 0)
    assert sorted(latest("video_id").values()) == ["b/comments"] * 3 + ["comments"] * 3


def test_the_summary_tells_of_guesses(write):
    def said(content, **options):
        summary = Importer(Settings(), None).run(write(content), ImportOptions(**options))
        return " ".join(summary.lines())

    assert "name none are under 'sheet'" in said("video_id,text\na,好\n,对\n")
    assert "'小明' was taken as the header" in said("小明,好\n小红,对\n", columns={"text": "2"})


def test_two_files_that_both_count_from_one(land, latest):
    land("id,parent_id,text\n1,0,甲\n2,1,乙\n", "a.csv")
    land("id,parent_id,text\n1,0,丙\n2,1,丁\n", "b.csv")
    grown = land("id,parent_id,text\n1,0,丙\n2,1,丁\n3,0,戊\n", "b.csv")

    assert counts(grown) == (3, 1, 2, 0)
    assert latest("parent_comment_id") == {
        "1": None,
        "2": "1",
        "b/1": None,
        "b/2": "b/1",
        "b/3": None,
    }


def test_two_sheets_that_both_count_from_one(land, latest):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for text in "甲乙":
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["评论ID", "评论"])
            sheet.write_row(1, 0, [1, text])

    land(content.getvalue(), "a.xlsx")

    assert latest("text") == {"a/Sheet1/1": "甲", "a/Sheet2/1": "乙"}


def test_nothing_that_names_a_viewer_is_stored(land, landing, latest):
    land("uid,昵称,IP属地,评论,点赞\n86753,小明,广东,@小红 看,1\n86753,小明,广东,又来了,小明\n")
    stored = str(list(landing.database.pages.find({}, {"_id": 0, "source": 0, "context": 0})))

    assert [word for word in ("86753", "小明", "小红", "广东") if word in stored] == []
    assert len(*latest("author_key").values()) == 24


def test_long_texts_fit_in_pages(land, latest):
    land("id,text\n" + "".join(f"{number},{'长' * 19_000}\n" for number in range(300)))

    assert len(latest("length(text)")) == 300


def test_a_file_that_fails_late_leaves_nothing(land, landing):
    with pytest.raises(ReelpulseError, match="UTF-8"):
        land(("text\n" + "好看\n" * 60_000).encode() + b"\xff\xff\n")
    with pytest.raises(ReelpulseError, match=r"every row.*line 2, 3: comment_id was rounded"):
        land("comment_id,text\n7.46946E+18,甲\n7.46946E+18,乙\n")

    assert landing.batches() == []


def test_an_interrupted_landing_is_undone(land, landing, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(LandingZone, "seal", interrupt)
    with pytest.raises(KeyboardInterrupt):
        land("text\n好看\n")

    assert [batch.is_undone for batch in landing.batches()] == [True]
    assert landing.database.pages.count_documents({}) == 0


def test_the_command_on_a_folder_and_a_bad_file(stores, write):
    folder = write("text,likes\n好看,1\n一般,很多\n也行,2\n", "exports/a.csv").parent
    write("fans,follows\n1,2\n", "exports/creators.csv")
    write(b"\xff", "exports/~$a.xlsx")

    result = CliRunner().invoke(app, ["import", "missing.csv", str(folder), "--format", "jsonl"])

    assert result.exit_code == 1
    assert json.loads(result.stdout) == {
        "file": str(folder / "a.csv"),
        "batch_id": 1,
        "read": 3,
        "new": 2,
        "repeated": 0,
        "refused": 1,
    }
    assert "Error: Cannot read missing.csv" in result.stderr
    assert "Refused line 3: like_count is not a count, as in '很多'" in result.stderr
    assert f"Skipped {folder / 'creators.csv'}" in result.stderr


def test_a_dry_run_shows_the_mapping_and_needs_no_store(write):
    path = write("观众说,点赞数,楼层\n好看,3,1\n")

    arguments = ["import", str(path), "--dry-run", "--column", "text=观众说", "--format", "jsonl"]
    result = CliRunner().invoke(app, arguments)

    mapping = {row["column"]: row["field"] for row in map(json.loads, result.stdout.splitlines())}
    assert mapping == {"观众说": "text", "点赞数": "like_count", "楼层": None}
