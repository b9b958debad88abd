import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.topics import workers
from ml.topics.candidates import read
from ml.topics.knowledge.loading import load, sources_at
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker
from ml.topics.phrases import phrase_of
from ml.topics.relatedness import Neighbours, graph_of, packed
from ml.topics.videos import plain_video, read_videos
from tests.cli import invoke, reelpulse, rows

NAMES = {
    "Q1": {"label_en": "Zoë Quimby", "label_zh": "佐伊·昆比", "p31": ["Q5"]},
    "Q2": {"label_en": "Abner Quimby", "p31": ["Q5"], "sitelink_count": 90},
    "Q3": {"label_en": "2018 Blorp Cup", "label_zh": "泡泡杯"},
    "Q4": {"label_en": "Blorp", "label_zh": "泡泡"},
    "Q6": {"label_en": "ZapTube"},
}


@pytest.fixture(scope="module")
def linker(dumps, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linker")
    lines = (json.dumps({"id": qid} | fields) for qid, fields in NAMES.items())
    (folder / "entities.jsonl").write_text("\n".join(lines))
    load(folder, sources_at([dumps, folder]))
    return Linker(Knowledge(folder))


def links(linker, text):
    (reading,) = read(linker, [plain_video(text)])
    return [(text[link["start"] : link["end"]], link["qid"]) for link in reading.links]


def test_neighbours_outvote_commonness(linker):
    assert links(linker, "Mercury") == [("Mercury", "Q925")]
    assert ("Mercury", "Q308") in links(linker, "We saw Mercury beside Venus and the Sun")
    assert ("Mercury", "Q308") in links(linker, "金星、太阳和Mercury")


def test_a_surname_follows_the_full_name(linker):
    assert links(linker, "We met Quimby") == [("Quimby", "Q2")]
    assert links(linker, "Zoe Quimby sang, and Quimby won")[1] == ("Quimby", "Q1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the 2018 Blorp Cup final", [("2018 Blorp Cup", "Q3")]),
        ("Blorp: a cup, ZapTubes, xBlorp", [("Blorp", "Q4")]),
        ("😀İﬁ  ZOE\u0308  QUIMBY's", [("ZOE\u0308  QUIMBY", "Q1")]),
        ("看ＺａｐＴｕｂｅ上的太陽", [("ＺａｐＴｕｂｅ", "Q6"), ("太陽", "Q525")]),
        ("𠮷佐伊昆比说《泡泡杯》", [("佐伊昆比", "Q1"), ("泡泡杯", "Q3")]),
        ("#ZoeQuimbyLive #ZapTube", [("ZoeQuimby", "Q1"), ("ZapTube", "Q6")]),
        ("水，星 https://zaptube.example/Blorp 太\r\n阳", []),
    ],
)
def test_names_are_found_as_they_are_typed(linker, text, expected):
    assert links(linker, text) == expected


pieces = st.sampled_from(
    ["Blorp", "泡泡", "太陽", "Mercury", "Venus", " ", "#", "\n", "ß", "\u0301"]
)
texts = st.lists(pieces | st.text(max_size=3), max_size=12).map("".join)


@settings(max_examples=50)
@given(st.lists(texts, max_size=4))
def test_offsets_index_the_text_and_no_text_affects_another(linker, some):
    for text, mentions in zip(some, linker.mentions(some), strict=True):
        end = 0
        for spot, choice in ((each.spot, each.choice) for each in mentions):
            assert end <= spot.start < (end := spot.end) <= len(text)
            assert phrase_of(text[spot.start : end]) == spot.phrase
            assert 0 <= choice.coherence <= 1
        alone = linker.mentions([text])[0]
        assert [each.choice for each in mentions] == [pytest.approx(each.choice) for each in alone]


@given(st.text("aZ09 ", min_size=1))
def test_plain_names_fold_as_any_other_text_does(name):
    assert phrase_of(name) == phrase_of(f"{name}!")


def test_a_long_text_is_linked_to_its_end(linker):
    assert len(links(linker, "Blorp and 太阳，" * 3000)) == 6000


def test_relatedness_is_milne_and_wittens_also_from_a_sample():
    def related(*in_links):
        entities = [
            Neighbours(number, count, packed(sources), b"")
            for number, (count, sources) in enumerate(in_links)
        ]
        return graph_of(entities, np.zeros(2, int), 9999).related.strengths.tolist()

    expected = 1 - math.log(8 / 2) / math.log(10_000 / 4)
    assert related((8, range(8)), (4, [0, 7, 8, 9])) == pytest.approx([expected] * 2)
    assert related((8, range(4)), (4, [0, 7, 8, 9])) == pytest.approx([expected] * 2)
    assert related((2, [1, 2]), (2, [3, 4])) == []


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_workers_read_as_one_process_does(tiny, monkeypatch):
    videos = [plain_video(f"Venus and Mercury {n}" * (n % 3), f"c{n % 2}") for n in range(250)]
    monkeypatch.setattr(workers, "CHARACTERS_A_WORKER", 1)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1})
    readings = workers.read_on_all_cores(tiny, videos)
    assert readings == read(Linker(Knowledge(tiny)), videos)
    assert readings[1].candidates["enwiki:Venus"].channel_share == pytest.approx(2 / 3, abs=0.02)


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("科普 物理\u3000Zoe Quimby 演唱会", ["科普", "物理", "Zoe Quimby", "演唱会"]),
        ("NBA/篮球 / 湖人", ["NBA", "篮球", "湖人"]),
        ("#blorp #cup", ["#blorp", "#cup"]),
        ("泡泡 起源，AC/DC", ["泡泡 起源", "AC/DC"]),
        (["泡泡 起源"], ["泡泡 起源"]),
        ("Zoe Quimby", ["Zoe Quimby"]),
    ],
)
def test_a_video_is_read_as_people_export_it(tmp_path, cell, tags):
    row = {"标题": "泡泡", "描述": "杯", "话题": cell, "channelTitle": "mei"}
    (path := tmp_path / "videos.jsonl").write_text(json.dumps(row))
    _, (video,) = read_videos(path)
    assert (video.text.split("\n"), video.channel) == (["泡泡", "杯", *tags], "mei")


def test_the_commands_need_no_server_and_keep_every_row(dumps, home, tmp_path):
    given_rows = [{"text": "\0\ud83d 水星和金星", "mentions": 7}, {"text": ""}, {"text": None}]
    (path := tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, given_rows)))
    assert "topics load" in reelpulse("topics", "link", path, succeeds=False).stderr
    invoke("topics", "load", dumps)

    first, *empty = rows("topics", "link", path, "--precision=0.3")
    assert [(each["start"], each["end"]) for each in first["mentions"]] == [(3, 5), (6, 8)]
    assert (first["input_mentions"], first["language"]) == (7, "chinese")
    topic = next(each for each in first["topics"] if each["qid"] == "Q308")
    assert (topic["label"], topic["category"]) == ("水星", "Science and health")
    assert [(row["mentions"], row["topics"]) for row in empty] == [([], [])] * 2
    assert not (home / "run").exists()

    (path := tmp_path / "videos.csv").write_text('标题,标签,评论\n看金星,"水星,太阳",Sun\n', "gbk")
    (video,) = rows("topics", "link", path, run=invoke)
    found = [video["text"][each["start"] : each["end"]] for each in video["mentions"]]
    assert found == ["金星", "水星", "太阳"]
