import csv
from functools import partial

import pytest

from storage.errors import ReelpulseError
from tests import cli
from tests.cli import invoke

ADDED = ["sentiment", "sentiment_score", "emotion", "is_question", "is_spam", "is_abusive"]

rows = partial(cli.rows, run=invoke)


@pytest.fixture
def labels_file(slang_labels, tmp_path):
    path = tmp_path / "labels.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(*slang_labels, strict=True)])
    return path


def test_empty_emoji_huge_and_foreign_texts_each_give_a_row(tmp_path):
    texts = ["太好看了", "", "😂", ("真的好看，" * 20_000), "Очень круто", "太好看了"]
    (tmp_path / "texts.txt").write_text("\n".join(texts) + "\n")

    scored = cli.rows("sentiment", "score", tmp_path / "texts.txt")

    assert [row["text"] for row in scored] == texts
    assert list(scored[0]) == ["text", *ADDED]
    assert [row["sentiment"] is None for row in scored] == [False] * 4 + [True, False]
    assert scored[0]["sentiment"] == scored[3]["sentiment"] == "positive"
    assert scored[1]["is_spam"] is False


def test_a_files_own_columns_are_kept(tmp_path):
    (tmp_path / "in.csv").write_bytes("id,评论内容,sentiment\n007,太难看了,差\n".encode("gbk"))
    [row] = rows("sentiment", "score", tmp_path / "in.csv", "--probabilities")
    assert (row["id"], row["input_sentiment"], row["sentiment"]) == ("007", "差", "negative")
    assert row["negative_probability"] > 0.5


def test_train_list_and_roll_back(labels_file):
    [before] = rows("sentiment", "evaluate", labels_file)
    assert "Promoted v1" in invoke("sentiment", "train", labels_file).stdout
    [after] = rows("sentiment", "evaluate", labels_file)
    assert before["macro_f1"] < 0.7 < 0.9 < after["macro_f1"]
    assert [row["name"] for row in rows("sentiment", "models") if row["is_champion"]] == ["v1"]

    invoke("sentiment", "rollback")
    assert rows("sentiment", "evaluate", labels_file) == [before]


def test_a_rollback_in_a_new_home_is_refused_and_leaves_it_private(home):
    with pytest.raises(ReelpulseError, match="none before it"):
        invoke("sentiment", "rollback")
    assert home.stat().st_mode & 0o777 == 0o700


def test_a_model_of_its_own_leaves_the_champion_be(labels_file, tmp_path, home):
    invoke("sentiment", "train", labels_file, "--out", tmp_path / "own", "--algorithm=maxent")
    [figures] = rows("sentiment", "evaluate", labels_file, "--model", tmp_path / "own")
    assert figures["accuracy"] > 0.95
    assert not (home / "models").exists()


def test_phrases(tmp_path):
    (tmp_path / "texts.txt").write_text("画面非常漂亮\n衣服非常漂亮\n字太小\n")
    assert rows("sentiment", "phrases", tmp_path / "texts.txt", "--limit=1") == [
        {"phrase": "非常漂亮", "text_count": 2}
    ]
