"""The corners of erasure. tests/reelpulse/test_forget.py follows one from end to end."""

import gzip
import io
import json

import pytest
import xlsxwriter

from storage import erasure, loader
from storage.erased import Erased, text_digest
from storage.errors import ReelpulseError
from storage.label_files import drop_labels, find_labels
from storage.landing import LandingZone
from storage.tables import open_source, read_tables, read_texts
from tests.studio import at, comment, parse_records
from tests.traces import traces_of

THEM, OTHER = "a" * 24, "b" * 24
LABELLED = [["text", "label"], ["他的话", "negative"], ["=别人的,话", "positive"]]


def erase(studio, person, unlearn=lambda texts, were_labels: None):
    erasure_id = erasure.request(studio.settings, person)
    studio.load()
    erasure.clear(studio.settings, parse_records)
    erasure.finish(studio.settings, [erasure_id], unlearn)
    return erasure.outcome(studio.settings, erasure_id)


def loaded_texts(studio):
    return sorted(text for (text,) in studio.owner_sql("select text from raw.comments"))


def test_what_was_on_its_way_during_an_erasure_is_sieved_when_it_loads(studio):
    erase(studio, erasure.Person([THEM]))
    studio.land(comment("1", "他的话", author_key=THEM), comment("2", "别人的话", author_key=OTHER))

    studio.load()

    with LandingZone(studio.settings) as zone:
        (page,) = zone.pages(1)
    assert page.body["Comment"]["text"] == loaded_texts(studio) == ["别人的话"]


def test_a_comment_without_an_author_goes_alone_and_its_row_number_stays_usable(studio):
    studio.land(comment("1", "他的话"), comment("2", "别人的话"))
    studio.load()

    assert erase(studio, erasure.writer_of(studio.settings, "1", None)) == (1, 0)

    studio.land(comment("1", "他的话"), comment("1", "另一张表的第一行"))
    loader.forget_derived(studio.settings)
    studio.load()
    assert loaded_texts(studio) == ["别人的话", "另一张表的第一行"]


def test_rows_in_quarantine_and_in_a_new_stages_tables_go_too(studio):
    studio.land(
        comment("10000001", "他的话", author_key=THEM),
        comment("10000002", "他的话" + "长" * 3000, author_key=THEM, posted_at=at(-20_000)),
        comment("10000003", "别人的话", author_key=OTHER, like_count=-1),
    )
    studio.owner_sql("""
        create table raw.by_id as select 'bilibili' as platform, '10000001' as comment_id, '他的话';
        create table raw.by_text as select md5('他的话')::uuid as text_hash, '他的话'
    """)

    erase(studio, erasure.Person([THEM]))

    assert traces_of(studio.settings, "他的话") == set()
    assert traces_of(studio.settings, "别人的话") == {"pages", "raw.quarantine"}


@pytest.mark.parametrize("is_corrected", [False, True])
def test_models_are_searched_for_the_texts_that_were_theirs_alone(studio, is_corrected):
    studio.land(
        comment("1", "他的话", author_key=THEM),
        comment("2", "好看", author_key=THEM),
        comment("3", "好看", author_key=OTHER),
    )
    if is_corrected:
        studio.owner_sql("insert into app.corrections values ('bilibili', '1', 'neutral')")
    searches = []

    erase(studio, erasure.Person([THEM]), lambda *search: searches.append(search))

    assert searches == [({"他的话"}, is_corrected)]


def workbook():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_formulas": False}) as book:
        for name, lines in (("labels", LABELLED), ("notes", [["who", "when"], ["Mei", 5]])):
            sheet = book.add_worksheet(name)
            for number, line in enumerate(lines):
                sheet.write_row(number, 0, line)
    return content.getvalue()


ITEMS = [dict(zip(LABELLED[0], line, strict=True)) for line in LABELLED[1:]]
TABS = "\n".join(map("\t".join, LABELLED))
FILES = {
    "excel.csv": 'text,label\n他的话 ,negative\n"=别人的,话",positive'.encode("gb18030"),
    "tabs.tsv.gz": gzip.compress(TABS.encode()),
    "items.json": json.dumps(ITEMS).encode(),
    "lines.jsonl": "\n".join(map(json.dumps, ITEMS)).encode(),
    "edited.csv": f'text,label,author_key\n改过,negative,{THEM}\n"=别人的,话",positive,'.encode(),
    ".old/copy.tsv": TABS.encode(),
    "book.xlsx": workbook(),
}


def test_labelled_files_of_every_kind_lose_their_rows_and_no_others(tmp_path):
    (tmp_path / ".old").mkdir()
    (tmp_path / ".old" / "index").write_bytes(bytes(9))
    for name, content in {**FILES, "others.csv": b"text;label\r\nfine;positive"}.items():
        (tmp_path / name).write_bytes(content)

    drop_labels(find_labels(tmp_path, Erased(frozenset([THEM])), {text_digest("他的话")}))

    for name in FILES:
        table = read_texts(tmp_path / name)
        assert [*table.texts, *table.column("label")] == LABELLED[2], name
    with open_source(tmp_path / "book.xlsx") as source:
        assert [len(list(sheet.rows)) for sheet in read_tables(source, {"text"})] == [1, 1]
    assert (tmp_path / "others.csv").read_bytes() == b"text;label\r\nfine;positive"


def test_a_labelled_file_that_cannot_be_read_keeps_the_erasure_open(studio):
    (studio.settings.folder("labels") / "odd.csv").write_text("who,label\n他的话,negative", "utf-8")

    with pytest.raises(ReelpulseError, match=r"An erasure waits.*odd\.csv"):
        erase(studio, erasure.Person([THEM]))

    assert erasure.awaiting_finish(studio.settings) == [1]
