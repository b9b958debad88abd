import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.arrays import softmax
from ml.sentiment import Score, metrics
from ml.sentiment.behaviour import behaviour_sentences
from ml.sentiment.calibration import calibration
from ml.sentiment.features import features, known_features
from ml.sentiment.labels import read_label_folder, read_labels
from ml.sentiment.linear import LinearModel
from ml.sentiment.model import class_numbers
from ml.sentiment.pipelines import ALGORITHMS, as_linear_model, pipeline
from ml.sentiment.recipe.classic import auto_tagged
from ml.sentiment.recipe.composed import composed_rows
from ml.sentiment.recipe.corpora import (
    COMMENTS,
    DANMAKU,
    EMOTIONS,
    ENGLISH,
    HUMAN_TEST,
    WEIBO,
    Corpora,
)
from ml.text.folding import fold
from ml.text.words import segmenter
from storage.errors import ReelpulseError


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("classes", [{"negative", "positive"}, {"negative", "neutral", "positive"}])
def test_a_saved_model_answers_as_its_pipeline(algorithm, classes, tmp_path):
    rows = [row for row in composed_rows("chinese")[::8] if row["label"] in classes]
    fitted = pipeline(algorithm).fit(
        [r["text"] for r in rows], class_numbers([r["label"] for r in rows])
    )
    as_linear_model(fitted).save(tmp_path / "model.npz")

    texts = [fold(sentence.text) for sentence in behaviour_sentences()]
    logits = LinearModel.load(tmp_path / "model.npz").predict(texts).polarity
    assert logits.argmax(axis=1).tolist() == fitted.predict(texts).tolist()
    if algorithm != "svm":
        chances = softmax(logits)[:, fitted.classes_]
        assert chances == pytest.approx(fitted.predict_proba(texts), abs=0.005)


@given(st.lists(st.text("好看不^$ a1[]笑哭😂é") | st.text()), st.integers(1, 3))
def test_many_texts_at_once_have_the_features_of_each(texts, known_one_in):
    folded = list(map(fold, texts))
    # With every short piece of the texts, so that a feature too many would show.
    pieces = {text[at : at + size] for text in folded for at in range(len(text)) for size in (1, 2)}
    vocabulary = sorted({"^", "$", "$ ^"}.union(pieces, *map(features, folded)))[::known_one_in]
    rows = {feature: row for row, feature in enumerate(vocabulary)}

    found = known_features(folded, list(map(segmenter().cut, folded)), rows)

    assert list(zip(*found, strict=True)) == sorted(
        (number, rows[feature])
        for number, text in enumerate(folded)
        for feature in rows.keys() & features(text)
    )


def test_calibration_undoes_overconfidence():
    chance = np.random.default_rng(0)
    logits = chance.normal(size=(5000, 3))
    classes = chance.multinomial(1, softmax(logits)).argmax(axis=1)
    scale, _ = calibration(4 * logits, classes)
    assert scale == pytest.approx(0.25, abs=0.02)


def test_metrics_by_hand():
    truth = ["positive", "positive", "negative", "neutral"]
    glad = Score("positive", 0.7, positive_probability=0.8)
    report = metrics.report(
        truth, [glad, Score(), glad, Score("neutral", 0, neutral_probability=0.9)]
    )
    assert report["accuracy"] == 0.5
    assert report["macro_f1"] == pytest.approx((0.5 + 0 + 1) / 3)
    assert report["leaning_accuracy"] == pytest.approx(1 / 3)
    assert report["calibration_error"] == pytest.approx((2 * 0.3 + 0.1) / 3)


def test_no_training_row_has_a_dev_or_test_text(tmp_path):
    posts = [f"第{number}条微博" for number in range(14)]
    splits = {name: [(f"{name}測試", "test")] for name in (HUMAN_TEST, WEIBO, DANMAKU, ENGLISH)}
    splits[COMMENTS] = [("好看", "dev")]
    copies = [text.upper() for rows in splits.values() for text, _ in rows]
    splits[EMOTIONS] = [(text, "train") for text in (*copies, *posts, posts[0])]
    for name, rows in splits.items():
        (path := tmp_path / f"{name}.tsv.gz").parent.mkdir(exist_ok=True)
        lines = map("\t".join, [("text", "split"), *rows])
        path.write_bytes(gzip.compress("\n".join(lines).encode()))

    train, dev = ([row["text"] for row in rows] for rows in Corpora(tmp_path).emotion_rows())

    assert (train, dev) == (posts[1:], posts[:1])


def test_auto_tagging_hides_the_emote_and_skips_unclear_texts():
    texts = ["就这😅", "更新了[打call]", "又来[打call]😅", "[打call]", "看看[思考]", "没有表情"]
    assert auto_tagged(texts) == [
        {"text": "就这", "label": "negative"},
        {"text": "更新了", "label": "positive"},
    ]


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        ("Positive , NEG,中性", ["positive", "negative", "neutral"]),
        ("1,0,1.0", ["positive", "negative", "positive"]),
        ("1,0,-1", ["positive", "neutral", "negative"]),
        ("好评,,差评", ["positive", "negative"]),
    ],
)
def test_labels_as_people_write_them(written, labels, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("text,label\n" + "".join(f"评论,{label}\n" for label in written.split(",")))
    assert read_labels(path).labels == labels


def test_labels_that_could_mean_two_things_are_refused(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("text,label\n好,0\n差,1\n嗯,2\n")
    with pytest.raises(ReelpulseError, match="line 4: the label '2'"):
        read_labels(path)


def test_a_label_folder_leaves_out_test_rows_and_stray_files(tmp_path):
    (tmp_path / "a.csv").write_bytes("评论内容,标签\n很好看,正面\n".encode("gbk"))
    (tmp_path / "b.tsv").write_text("text\tlabel\tsplit\n差\tnegative\ttrain\n烂\tnegative\ttest\n")
    (tmp_path / "~$a.xlsx").write_bytes(b"\0lock")
    assert read_label_folder(tmp_path) == (["很好看", "差"], ["positive", "negative"])
    assert read_label_folder(tmp_path / "missing") == ([], [])
