"""`reelpulse danmaku`, on files as people have them."""

import csv
import gzip
import io
import random
from functools import partial
from importlib.util import find_spec
from xml.etree import ElementTree

import pytest

from storage.errors import ReelpulseError
from tests import cli

ADVERT = "兼职日赚300，加微信13812345678"
HEAD = '<?xml version="1.0" encoding="UTF-8"?><i><chatid>77</chatid>\r\n'


run = partial(cli.invoke, "danmaku")
rows = partial(cli.rows, run=run)


def element(number, text, seconds=1.5, mode=1):
    return f'<d p="{seconds},{mode},18,255,1700000000,0,ab12,{number}">{text}</d>\r\n'


def save(path, text):
    path.write_bytes(text.encode())
    return path


def test_the_installed_command_prints_one_row_a_danmaku(tmp_path):
    items = element(1, "太好看了") + element(2, ADVERT) + element(3, "[0,0,1]", mode=7)

    found = cli.rows("danmaku", "score", save(tmp_path / "a.xml", f"{HEAD}{items}</i>"))

    assert list(found[0])[:4] == ["danmaku_id", "text", "noise_probability", "is_noise"]
    assert [(row["danmaku_id"], row["is_noise"], row["noise_reason"]) for row in found] == [
        ("1", False, None),
        ("2", True, "advert"),
        ("3", True, "script"),
    ]


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("UTF-8", "GBK").encode("gbk"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_the_cleaned_file_is_the_original_less_its_noise(tmp_path, encode):
    kept = [
        element(1, " ") + "<d>没有位置</d>" + f"<!-- {element(2, ADVERT)} -->",
        element(0, "猫 &amp; 狗都好可爱") + '<d p="2,1,25,0"/>',
        element(0, "<![CDATA[这里</d>真好看]]>"),
    ]
    (tmp_path / "a.xml").write_bytes(encode(f"{HEAD}{element(0, ADVERT).join(kept)}</i>"))

    result = run("score", tmp_path / "a.xml", "--cleaned-xml", tmp_path / "b.xml")

    assert (tmp_path / "b.xml").read_bytes().decode() == f"{HEAD}{''.join(kept)}</i>"
    assert "Left out 3" in result.stderr


def test_a_table_is_cleaned_into_xml(tmp_path):
    table = save(tmp_path / "a.csv", f"text,offset_ms\n<b>太好看了&\b,1500\n{ADVERT},2000\n")

    run("score", table, "--cleaned-xml", tmp_path / "b.xml")

    (only,) = ElementTree.parse(tmp_path / "b.xml").getroot()
    assert (only.text, only.get("p").split(",")[:2]) == ("<b>太好看了&", ["1.500", "1"])


@pytest.mark.parametrize(
    ("content", "target", "cause"),
    [
        ("text,offset_ms\n好看,1\n", "a.csv", "would overwrite"),
        ("text\n好看\n", "b.xml", "cannot place"),
        ("text,offset_ms,video_id\n好看,1,a\n好看,1,b\n", "b.xml", "several videos"),
    ],
)
def test_what_cannot_be_cleaned_is_refused_and_nothing_is_lost(tmp_path, content, target, cause):
    with pytest.raises(ReelpulseError, match=cause):
        run("score", save(tmp_path / "a.csv", content), "--cleaned-xml", tmp_path / target)

    assert (tmp_path / "a.csv").read_text(encoding="utf-8") == content
    assert not (tmp_path / "b.xml").exists()


def test_a_pool_with_no_danmaku_gives_no_rows(tmp_path):
    path = save(tmp_path / "a.xml", f"{HEAD}</i>")

    assert rows("score", path, "--cleaned-xml", tmp_path / "b.xml") == []
    assert rows("highlights", path) == []


def test_highlights_name_the_moment(tmp_path):
    usual = (element(1 + n, "慢慢看下去", seconds=n) for n in range(90))
    moment = (element(100 + n, "烟花太美了", seconds=40 + n / 10) for n in range(30))

    (row,) = rows("highlights", save(tmp_path / "a.xml", "".join([HEAD, *usual, *moment, "</i>"])))

    assert (row["start_seconds"], row["end_seconds"]) == (40, 43)
    assert (row["typical_texts"][0], row["keywords"][0]) == ("烟花太美了", "烟花")


def test_every_real_file_is_cleaned_of_just_what_is_flagged(shared_data, tmp_path):
    folder = shared_data / "platforms" / "bilibili_danmaku"
    for path in [*folder.glob("*.xml"), folder / "seg_2021.pb"]:
        found = rows("score", path, "--cleaned-xml", tmp_path / "b.xml")
        kept = [(row["text"], row["offset_ms"]) for row in found if not row["is_noise"]]

        assert [
            (row["text"], row["offset_ms"]) for row in rows("score", tmp_path / "b.xml")
        ] == kept


@pytest.fixture
def own_labels(tmp_path):
    """A studio to which spoilers are noise, as they are not to the shipped model."""
    chance = random.Random(0)
    texts = [
        chance.choice(["这一段", "主角", "配乐", "画面"])
        + chance.choice(["真的", "还是", "果然"])
        + ("是凶手" if number % 5 == 0 else chance.choice(["很棒", "好看", "有意思"]))
        for number in range(200)
    ]
    items = "".join(element(1 + n, text, seconds=n) for n, text in enumerate(texts))
    scored = run("score", save(tmp_path / "a.xml", f"{HEAD}{items}</i>"), "--format=csv").stdout
    header, *lines = csv.reader(io.StringIO(scored))
    with (tmp_path / "labels.csv").open("w", encoding="gbk", newline="") as file:
        labelled = ([*line, "Noise" if "凶手" in line[1] else "保留"] for line in lines)
        csv.writer(file).writerows([[*header, "label"], *labelled])
    return tmp_path / "labels.csv"


def test_a_home_learns_its_own_labels_and_keeps_what_it_knew(own_labels, tmp_path):
    later = save(tmp_path / "later.csv", f"text\n管家才是凶手\n{ADVERT}\n这一段真的很棒\n")
    assert [row["is_noise"] for row in rows("score", later)] == [False, True, False]

    assert "next runs" in run("train", own_labels).stdout

    assert [row["is_noise"] for row in rows("score", later)] == [True, True, False]
    assert rows("evaluate", own_labels)[0]["auc"] == 1
    assert rows("evaluate", own_labels, "--model=linear")[0]["auc"] < 0.9


def test_a_model_that_is_no_better_is_not_taken(tmp_path, home):
    lines = [f"{ADVERT}{n},advert\n" for n in range(20)] + ["太好看了,keep\n"] * 100
    labels = save(tmp_path / "labels.csv", "".join(["text,label\n", *lines]))

    assert "nothing was changed" in run("train", labels).stdout
    run("train", labels, "--out", tmp_path / "model")

    assert not list(home.rglob("*.npz"))
    assert rows("evaluate", labels, "--model", tmp_path / "model")[0]["noise_caught"] == 1


def test_gcced_trains_on_a_season_or_names_the_extra(own_labels, tmp_path):
    arguments = ("train", own_labels, "--method=gcced", "--out", tmp_path / "model")
    if find_spec("torch"):
        run(*arguments)
        assert rows("evaluate", own_labels, "--model", tmp_path / "model")[0]["auc"] > 0.95
    else:
        with pytest.raises(ReelpulseError, match=r"reelpulse\[deep\]"):
            run(*arguments)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,label\n好看,positive\n", "line 2: the label 'positive' is unknown"),
        ("text,label,offset_ms\n好看,keep,soon\n", "line 2: offset_ms is 'soon'"),
        ("text,label,split\n好看,keep,test\n打卡,noise,train\n", "there are 0 and 1"),
        ("text\n", "there are 0 and 0"),
    ],
)
def test_labels_that_cannot_be_used_are_explained(tmp_path, content, cause):
    with pytest.raises(ReelpulseError, match=cause):
        run("train", save(tmp_path / "labels.csv", content))
