"""Exports are read back by another library, as a spreadsheet would read them."""

import csv
import io
import zipfile
from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from reports import spreadsheets
from storage.errors import ReelpulseError
from tests.cli import reelpulse

LONG_ID = "7469460234094117690"
MIDNIGHT = datetime(2024, 1, 1, 0, 30, tzinfo=ZoneInfo("Asia/Shanghai"))


def written(write, *rows, **options):
    file = io.BytesIO()
    write(["列"] * len(rows[0]), iter(rows), file, **options)
    file.seek(0)
    return file


def sheets_of(file):
    workbook = CalamineWorkbook.from_filelike(file)
    sheets = (
        workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
    )
    return [sheet.to_python() for sheet in sheets]


def test_a_workbook_keeps_types_digits_and_text():
    texts = ["好看", LONG_ID, "=1+1", "{=A1}", "https://example.org", "<r>&<b></r>"]
    values = [3, Decimal("0.5"), True, None, date(2024, 1, 1)]
    others = [MIDNIGHT, int(LONG_ID), ["甲"], float("nan")]
    file = written(spreadsheets.write_xlsx, texts + values + others)

    assert b"<f>" not in zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")
    file.seek(0)
    [[_, row]] = sheets_of(file)
    assert row[:11] == [*texts, 3, 0.5, True, "", date(2024, 1, 1)]
    assert row[11:] == [MIDNIGHT.replace(tzinfo=None), LONG_ID, '["甲"]', "nan"]


@settings(max_examples=30)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]), min_size=1))
def test_any_text_comes_back_from_a_workbook(text):
    assert sheets_of(written(spreadsheets.write_xlsx, [text, 1])) == [[["列", "列_2"], [text, 1]]]


def test_a_column_of_json_keeps_each_values_own_type():
    values = [None, 7, "007", True, "_x0041_", "a\x01b", date(1800, 1, 1)]
    [[_, *rows]] = sheets_of(written(spreadsheets.write_xlsx, *([value] for value in values)))
    assert [cell for (cell,) in rows] == ["", *values[1:-1], "1800-01-01"]


def test_no_rows_give_a_workbook_with_its_header():
    spreadsheets.write_xlsx(["text", "likes"], [], file := io.BytesIO(), row_count=0)
    file.seek(0)
    assert sheets_of(file) == [[["text", "likes"]]]


def test_rows_past_a_sheet_go_on_in_another(monkeypatch):
    monkeypatch.setattr(spreadsheets, "ROWS_A_SHEET", 2)
    file = written(spreadsheets.write_xlsx, [1], [2], [3], row_count=3)
    assert sheets_of(file) == [[["列"], [1], [2]], [["列"], [3]]]


def test_a_temporary_folder_that_takes_no_file_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "gone"))
    with pytest.raises(ReelpulseError, match="temporary folder"):
        written(spreadsheets.write_xlsx, [1])


def test_a_text_too_long_for_a_cell_is_refused_and_not_cut():
    with pytest.raises(ReelpulseError, match="Row 1 has a text longer"):
        written(spreadsheets.write_xlsx, ["长" * 40_000])


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("好看\n真的", "好看\n真的"),
        ("=1+1", "'=1+1"),
        ("@用户 好", "'@用户 好"),
        (LONG_ID, LONG_ID + "\t"),
        (int(LONG_ID), LONG_ID + "\t"),
        ("007", "007\t"),
        ("3/4", "3/4\t"),
        ("666", "666"),
        (-0.25, "-0.25"),
        (date(2024, 1, 1), "2024-01-01"),
        (MIDNIGHT, "2024-01-01 00:30:00"),
    ],
)
def test_csv_cells_are_safe_from_excel(value, cell):
    content = written(spreadsheets.write_csv, [value]).read()
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig")))) == [["列"], [cell]]


def test_the_command_writes_a_file_and_a_failure_keeps_it(stores, tmp_path):
    out = tmp_path / "评论.XLSX"
    reelpulse("sql", f"select '{LONG_ID}' as comment_id, '好看' as text", "--out", out)
    reelpulse("sql", "select repeat('长', 40000)", "--out", out, succeeds=False)

    with out.open("rb") as file:
        assert sheets_of(file) == [[["comment_id", "text"], [LONG_ID, "好看"]]]
    assert ".xlsx or .csv" in reelpulse("sql", "select 1", "--out=x.xls", succeeds=False).stderr
