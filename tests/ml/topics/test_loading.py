import bz2
import json
import shutil
import sqlite3
import tracemalloc
from contextlib import closing

import numpy as np
import pytest
from filelock import FileLock

from ml.topics.categories import Categories
from ml.topics.knowledge import compiling, staging, wikipedia
from ml.topics.knowledge.loading import DEMO_KNOWLEDGE, load, loaded_sources, sources_at
from ml.topics.knowledge.store import Knowledge
from ml.topics.knowledge.versions import knowledge_file, knowledge_version
from ml.topics.phrases import phrase_of
from storage.errors import ReelpulseError
from tests import wikis


@pytest.fixture(autouse=True)
def _no_dictionary(monkeypatch):
    """Reading jieba's dictionary is most of a tiny load's cost."""
    monkeypatch.setattr(compiling, "_chinese_words", lambda trie: [])


def link_counts(knowledge, name):
    senses = knowledge.look_up(phrase_of(name))[0] if phrase_of(name) in knowledge.phrases else []
    return {knowledge.describe(sense.entity).id: sense.link_count for sense in senses}


def content(folder):
    with closing(sqlite3.connect(knowledge_file(folder))) as database:
        return [line for line in database.iterdump() if '"facts"' not in line]


def take_turns(monkeypatch, size, core_count):
    monkeypatch.setattr(staging, "TURN_SIZE", size)
    monkeypatch.setattr(staging, "core_count", lambda most: core_count)


def test_links_give_commonness_link_probability_and_in_links(tiny):
    knowledge = Knowledge(tiny)
    assert link_counts(knowledge, "mercury") == {"Q925": 4, "Q308": 2}
    assert link_counts(knowledge, "Quicksilver") == {"Q925": 0}
    # Linked on three pages, and plain on two more. Comments and footnotes do not count.
    assert knowledge.look_up("sun ")[1][:2] == (3, 5)
    sources = knowledge.neighbours(knowledge.number_of("enwiki:Thermometer")).sources
    linking = {knowledge.describe(source).id for source in np.frombuffer(sources, "<i4").tolist()}
    assert linking == {"Q925", "enwiki:Barometer", "enwiki:Amalgam"}
    assert [link_counts(knowledge, name) for name in ("Talk:Gossip", "Orbite")] == [{}, {}]


def test_both_languages_and_scripts_meet_in_one_item(tiny):
    knowledge = Knowledge(tiny)
    assert link_counts(knowledge, "日頭") == {"Q525": 2}
    assert (
        link_counts(knowledge, "Hermes").keys() == link_counts(knowledge, "水星").keys() == {"Q308"}
    )
    assert knowledge.label("Q525", in_chinese=True) == "太阳"
    assert knowledge.number_of("Q9002") is None


def test_topics_roll_up_through_classes_that_have_no_article(tiny):
    categories = Categories(Knowledge(tiny))
    names = [categories.of(qid).name for qid in ("Q308", "Q925", "enwiki:Lamp")]
    assert names == ["Science and health", "Science and health", "Other"]


def test_sources_add_up_in_any_order_and_a_wiki_replaces_its_own(dumps, tmp_path):
    together, apart = tmp_path / "together", tmp_path / "apart"
    together.mkdir(), apart.mkdir()
    load(together, sources_at([dumps]))
    (older := tmp_path / "older.xml").write_bytes(wikis.xml_dump("enwiki", {"Pluto": "Far."}))
    for path in (older, dumps / "items.json.gz", dumps / "zh.xml", dumps / "en.xml.bz2"):
        load(apart, sources_at([path]))
    assert content(apart) == content(together)
    assert len(list((apart / "sources").iterdir())) == 3

    for left_by_a_kill in ("sources/unfinished.sqlite", ".knowledge.sqlite.x.part"):
        (apart / left_by_a_kill).touch()
    load(apart, sources_at([older]), keep_others=False)
    assert not list(apart.glob("*.part"))
    assert Knowledge(apart).entity_count == len(list((apart / "sources").iterdir())) == 1


def test_a_source_whose_rows_were_deleted_is_named(dumps, tmp_path):
    load(tmp_path, sources_at([dumps / "zh.xml"]))
    shutil.rmtree(tmp_path / "sources")
    with pytest.raises(ReelpulseError, match="has lost zhwiki"):
        load(tmp_path, sources_at([dumps / "items.json.gz"]))


def test_a_stopped_load_goes_on_and_ends_as_an_unbroken_one(dumps, tmp_path, monkeypatch):
    sources, stopped = sources_at([dumps / "en.xml.bz2"]), tmp_path / "stopped"
    stopped.mkdir()
    load(tmp_path, sources)
    add_page, titles = wikipedia.add_page, []

    def stop_once(rows, page):
        add_page(rows, page)
        titles.append(page.title)
        if len(titles) == 7:
            raise KeyboardInterrupt

    monkeypatch.setattr(staging, "BATCH_ROWS", 1)
    take_turns(monkeypatch, size=1, core_count=1)
    monkeypatch.setattr(wikipedia, "add_page", stop_once)
    with pytest.raises(KeyboardInterrupt):
        load(stopped, sources)
    assert knowledge_version(stopped) is None
    load(stopped, sources)
    assert len(titles) == len(wikis.ENGLISH) + 1
    assert content(stopped) == content(tmp_path)


def test_workers_load_as_one_process_does_and_name_a_bad_line(dumps, tmp_path, monkeypatch):
    load(tmp_path, sources := sources_at([dumps, DEMO_KNOWLEDGE]))
    take_turns(monkeypatch, size=2, core_count=2)
    (spread := tmp_path / "spread").mkdir()
    load(spread, sources)
    assert content(spread) == content(tmp_path)

    (spread / "entities.jsonl").write_text('{"id": "Q1"}\n' * 8 + "{")
    with pytest.raises(ReelpulseError, match="line 9"):
        load(spread, sources_at([spread]))


def test_memory_does_not_grow_with_the_dump(tmp_path, monkeypatch):
    take_turns(monkeypatch, size=10, core_count=2)
    peaks = []
    for count in (100, 1000):
        pages = {f"Page {number}": f"[[Page 1]] <!-- {'x' * 5000} -->" for number in range(count)}
        (path := tmp_path / "pages.xml").write_bytes(wikis.xml_dump("enwiki", pages))
        tracemalloc.start()
        load(tmp_path, sources_at([path]))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + path.stat().st_size / 10


def test_a_name_of_many_things_keeps_the_best_known(tmp_path):
    bands = ({"id": f"band {n}", "label_en": "Blorp", "sitelink_count": n} for n in range(30))
    (tmp_path / "entities.jsonl").write_text("\n".join(map(json.dumps, bands)))
    load(tmp_path, sources_at([tmp_path]))
    kept = list(link_counts(Knowledge(tmp_path), "Blorp"))
    assert kept == [f"band {n}" for n in reversed(range(30))][: compiling.MAX_SENSES]


def test_a_folder_is_read_as_a_spreadsheet_saves_it(tmp_path):
    entities = [
        {"id": "Q1", "label_en": "Blorptown", "p31": ["Q9"]},
        {"id": "enwiki:Blorptown", "enwiki": "Blorptown", "zhwiki": "泡泡镇"},
        {"id": "Q2", "label_en": "Bread", "p31": ["Q215380"], "note": "ignored"},
        {"id": "enwiki:Bread", "enwiki": "Bread"},
    ]
    (folder := tmp_path / "kb").mkdir()
    lines = "\r\n".join(map(json.dumps, entities))
    (folder / "entities.jsonl").write_text(f"{lines}\r\n\r\n", encoding="utf-8-sig")
    (folder / "statements.tsv").write_text("subject\tproperty\tobject\nQ9\tP279\tQ515\n")
    anchors = "kb_id\tlink_count\tphrase\r\nQ1\t7\t小镇子\r\n"
    (folder / "anchors.tsv").write_text(anchors, encoding="gb18030")
    load(tmp_path, sources_at([folder]))

    knowledge = Knowledge(tmp_path)
    assert link_counts(knowledge, "泡泡镇") == {"Q1": 0}
    assert link_counts(knowledge, "小镇子") == {"Q1": 7}
    assert link_counts(knowledge, "bread").keys() == {"Q2", "enwiki:Bread"}
    assert Categories(knowledge).of("Q1").name == "Places"


@pytest.mark.parametrize(
    ("name", "payload", "message"),
    [
        ("cut.xml.bz2", bz2.compress(wikis.xml_dump("enwiki", wikis.ENGLISH))[:-20], "cut short"),
        ("cut.xml", wikis.xml_dump("enwiki", wikis.ENGLISH)[:-20], "cut short"),
        ("cut.json", wikis.json_dump()[:-3], "no closing"),
        ("other.xml", wikis.xml_dump("dewiki", wikis.ENGLISH), "dump of dewiki"),
        ("none.xml", wikis.xml_dump("enwiki", {}), "no article or item"),
        ("page.html", b"<!doctype html>", "neither"),
        ("empty.json", b"", "neither"),
        ("kb/entities.jsonl", b'{"id": "Q1"}\n{"id": 2}', "line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_source_is_named_and_the_knowledge_stays(dumps, tmp_path, name, payload, message):
    load(tmp_path, sources_at([dumps / "en.xml.bz2"]))
    before = knowledge_version(tmp_path), loaded_sources(tmp_path)
    (tmp_path / "kb").mkdir()
    (tmp_path / name).write_bytes(payload)
    with pytest.raises(ReelpulseError, match=message):
        load(tmp_path, sources_at([tmp_path / name.partition("/")[0]]))
    assert (knowledge_version(tmp_path), loaded_sources(tmp_path)) == before


def test_one_load_at_a_time_and_a_damaged_file_is_made_again(dumps, tmp_path):
    sources = sources_at([dumps / "zh.xml"])
    with FileLock(tmp_path / "load.lock"), pytest.raises(ReelpulseError, match="already"):
        load(tmp_path, sources)
    knowledge_file(tmp_path).write_bytes(b"scrambled" * 100)
    with pytest.raises(ReelpulseError, match="damaged"):
        Knowledge(tmp_path)
    load(tmp_path, sources)
    assert Knowledge(tmp_path).entity_count == len(wikis.CHINESE)


def test_the_real_dump_samples_load(shared_data, tmp_path):
    load(tmp_path, sources_at([shared_data / "topics" / "raw_format_samples"]))
    knowledge = Knowledge(tmp_path)
    assert loaded_sources(tmp_path).keys() == {"enwiki", "zhwiki", "wikidata"}
    assert link_counts(knowledge, "Aristotle")["enwiki:Aristotle"] > 5
    assert "Q123" in link_counts(knowledge, "September")
    assert link_counts(knowledge, "數學")
    rare, common = (knowledge.look_up(phrase)[1] for phrase in ("aristotle ", "water "))
    assert rare.linked_count / rare.page_count > 2 * common.linked_count / common.page_count
