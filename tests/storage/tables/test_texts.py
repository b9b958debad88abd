import csv
import gzip
import io
import json
import os
import tempfile
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from storage.errors import ReelpulseError
from storage.tables import read_texts

PLAIN = "text,label\n好看,positive\n太难看了,negative\n"
TEXTS = st.lists(
    st.text(st.sampled_from('好看难，点赞 ab1"",,;\t\n😀'), min_size=1), min_size=1, max_size=8
)


def read(name, content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_texts(path)


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for address, row in cells.items():
                sheet.write_row(address, row)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *[("a.csv", PLAIN.encode(name)) for name in ("utf-8-sig", "gbk", "utf-16")],
        *[("a.csv", PLAIN.replace(",", separator)) for separator in ("\t", ";", "|", ", ", "，")],
        *[("a.csv", PLAIN.replace("\n", end)) for end in ("\r\n", "\r", "\n\n", ",\n")],
        ("a.csv", f"评论\n导出时间,2024-01-01\n\n{PLAIN},\n"),
        ("a.csv", f"sep=,\n{PLAIN}"),
        ("a.CSV", PLAIN.replace("text,label", "評論內容 ,Label")),
        ("a.csv.gz", gzip.compress(PLAIN.encode())),
        ("a.txt", PLAIN.replace(",", "\t").encode("utf-16")),
        ("a.jsonl", '{"text":"好看","label":"positive"}\n\n{"label":"negative","text":"太难看了"}'),
        ("a.json", '{"text": ["好看", "太难看了"], "label": ["positive", "negative"]}'),
        (
            "a.json",
            '{"comments":[{"text":"好看","label":"positive"},{"text":"太难看了","label":"negative"}]}',
        ),
        (
            "a.xlsx",
            workbook(
                notes={"A1": ["About this file"]},
                one={"B2": ["Title"], "B4": ["text", "label"], "B5": ["好看", "positive"]},
                two={"A1": ["label", "评论"], "A3": ["negative", "太难看了"]},
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_a_table_reads_the_same_however_it_was_saved(name, content):
    table = read(name, content)

    assert table.texts == ["好看", "太难看了"]
    assert table.column("label") == ["positive", "negative"]


@given(TEXTS, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "gb18030", "utf-16"]))
def test_what_a_csv_writer_wrote_comes_back(texts, separator, encoding):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])

    assert read("a.csv", written.getvalue().encode(encoding)).texts == texts


@given(TEXTS)
def test_what_a_json_writer_wrote_comes_back(texts):
    lines = "\n".join(json.dumps({"text": text}) for text in texts)

    assert read("a.jsonl", lines).texts == texts


@pytest.mark.parametrize(
    "texts",
    [['"好看"', "是的"], ['"开头', "中间", '结尾"'], ['"好看"真的', '他说"好"'], ['"a,b"', 'c"']],
)
def test_quote_marks_in_unquoted_tsv_are_text(texts):
    assert read("a.tsv", "text\tid\n" + "".join(f"{text}\t1\n" for text in texts)).texts == texts


def test_a_stray_quote_swallows_no_later_row():
    table = read("a.csv", 'id,text\n1,"好看\n2,一般\n3,"长,\n文"\n4,完\n')

    assert table.texts == ['"好看', "一般", "长,\n文", "完"]
    assert table.places == ["line 2", "line 3", "line 4", "line 6"]


def test_one_text_a_line_gives_a_row_for_every_line():
    lines = ["[doge]好看, 真的", "", "评论", '"引号', "comment,label", "完"]

    assert read("a.txt", "\n".join(lines) + "\n").texts == lines


def test_a_single_column_keeps_its_commas_and_empty_rows():
    assert read("a.csv", 'text\nnice, comment\n\n"a ""b"""\n').texts == [
        "nice, comment",
        "",
        'a "b"',
    ]


def test_json_keeps_its_types_and_loses_only_unstorable_characters():
    table = read("a.jsonl", '{"text":"好\\ud83d","id":7469460234094117690}\n{"ok":true}\n')

    assert table.rows == [["好", 7469460234094117690, None], [None, None, True]]
    assert table.texts == ["好", ""]


def test_a_sheet_numbers_its_rows_as_excel_does():
    table = read("a.xlsx", workbook(one={"C3": ["text"], "C4": [666], "C7": ["好"]}))

    assert (table.texts, table.places) == (["666", "好"], ["sheet one, row 4", "sheet one, row 7"])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_chinese_that_starts_late_in_a_large_file(encoding):
    content = "text\n" + "a plain text\n" * 30_000 + "这个视频很好看\n" * 40_000

    assert read("a.csv", content.encode(encoding)).texts[-1] == "这个视频很好看"


@pytest.mark.parametrize("text", ["這部影片真的很好看", "UP主", "nice😀", "666"])
def test_unusual_gbk_is_not_taken_for_another_encoding(text):
    assert read("a.csv", f"text\n{text}\n".encode("gb18030")).texts == [text]


def test_a_cell_that_is_merged_downwards_is_in_each_row():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_column("C2", ["text", "一", "二", "三"])
        sheet.write("B2", "label")
        sheet.merge_range("B3:B4", "positive")

    assert read("a.xlsx", content.getvalue()).column("label") == ["positive", "positive", ""]


def test_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, PLAIN.encode())
    os.close(writing)

    assert read_texts(Path(f"/dev/fd/{reading}")).texts == ["好看", "太难看了"]
    os.close(reading)


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.csv", lambda: "who,what\n1,2\n", "no text column .*'who', 'what'"),
        ("a.csv", lambda: "id,text\n1,a\n2,b,c\n", "line 3: 3 field"),
        ("a.jsonl", lambda: '{"text":"a"}\n{"text":\n', "line 2: not valid JSON"),
        ("a.json", lambda: "[" * 100_000, "not valid JSON"),
        ("a.csv", lambda: b"text\n\xff\xff\x80\n", "save it as UTF-8"),
        ("a.csv", lambda: "text\n這部影片真的很好看\n".encode("big5"), "save it as UTF-8"),
        ("a.csv", lambda: "text\nles cafés sont très bons\n".encode("cp1252"), "save it as UTF-8"),
        ("a.xls", lambda: "<html><table>\n<tr><td>小明</td></tr>", "web page"),
        ("a.ass", lambda: "[Script Info]\nTitle: a\n", "subtitles"),
        ("a.txt", lambda: "小明\t好看\n小红\t一般\n", "no text column"),
        ("a.csv", lambda: "text\n" + "a" * 2_000_000, "the limit"),
        ("a.csv.gz", lambda: gzip.compress(PLAIN.encode())[:-9], "damaged"),
        ("a.csv.gz", lambda: gzip.compress(b"\n" * 2**20) * 2_000, "400 times its size"),
        ("a.xlsx", lambda: zipped(b" " * 40 * 2**20), "400 times its size"),
        ("a.xlsx", lambda: workbook(far={"A1": ["text"], "XFD1048576": ["a"]}), "cells a sheet"),
        ("a.xlsx", lambda: workbook(one={"A1": ["text"]})[:-50], "cannot be read as a workbook"),
        ("a.zip", lambda: zipped(b"text"), "unpack it"),
    ],
)
def test_bad_input_gets_its_cause(name, make, cause):
    with pytest.raises(ReelpulseError, match=cause):
        read(name, make())
