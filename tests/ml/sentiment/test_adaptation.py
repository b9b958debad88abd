import csv
import random

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from ml.arrays import softmax
from ml.sentiment import load_model
from ml.sentiment.adaptation.embedding import gradients
from ml.sentiment.adaptation.files import adapt_texts, domains_of, telling_words
from ml.sentiment.amending import amend
from ml.sentiment.challenge import Domain, contest
from ml.sentiment.examples import usable_labels
from ml.sentiment.folder import FolderModel
from ml.sentiment.linear import LinearModel
from ml.sentiment.model import class_numbers
from ml.sentiment.recipe.corpora import ENGLISH_REVIEWS, Corpora
from ml.sentiment.registry import Registry
from ml.text.language import Language
from storage.errors import ReelpulseError
from tests.cli import invoke, rows
from tests.dialects import ANIME, COOKING, FILLERS, invented_comments

UNDECIDED = LinearModel(["good"], np.zeros((1, 3)), np.zeros(3), is_normalised=True)


def write(path, **columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return str(path)


@pytest.mark.parametrize("is_self", [False, True])
def test_the_gradients_are_those_of_the_matching(is_self):
    chance = np.random.default_rng(0)
    both = chance.normal(size=(2, 5, 3))
    wanted = chance.random((5, 5)) * (1 - np.eye(5))

    def loss(flat):
        points, anchors = flat.reshape(both.shape)
        distances = np.square(points[:, None] - anchors).sum(axis=2)
        found = softmax(-distances - is_self * 500 * np.eye(5))
        return -(wanted * np.log(found)).sum() / 5

    found = np.ravel(gradients(*both, wanted, is_self=is_self))
    assert found == pytest.approx(approx_fprime(both.ravel(), loss), abs=1e-4)


def test_the_targets_own_words_acquire_their_polarity(tmp_path):
    texts, labels = invented_comments(ANIME, 400)
    source = write(tmp_path / "anime.csv", text=texts, label=labels)
    # Labels in the target would mislead, if they were read.
    texts, labels = invented_comments(COOKING, 400)
    target = write(tmp_path / "cooking.csv", text=texts, label=labels[::-1])
    out = tmp_path / "model"

    options = ("--source", source, "--target", target, "--out", out)
    printed = rows("sentiment", "adapt", *options, run=invoke)

    words = {(row["kind"], row["word"]): row["polarity"] for row in printed}
    assert words["pivot", "喜欢"] == "positive"
    for label in ("positive", "negative"):
        assert {words["target", word] for word in COOKING[label]} == {label}
        scores = load_model(str(out)).score([f"今天的{word}" for word in COOKING[label]])
        assert {score.sentiment for score in scores} == {label}


def test_scraps_of_words_are_not_printed():
    source, labels = invented_comments(ANIME, 200)
    source, target = (
        [text.replace("不错", "非常好") for text in texts]
        for texts in (source, invented_comments(COOKING, 200)[0])
    )
    domains, adapted = adapt_texts(source, labels, target)
    words = {each.word for each in telling_words(domains, adapted.model, target, 99)}
    assert domains.vocabulary.index("常好") in domains.pivots
    assert "喜欢" in words
    assert "常好" not in words


def test_a_skewed_target_keeps_its_own_mix():
    texts, labels = invented_comments(COOKING, 900, ("positive",) * 8 + ("negative",))
    _, adapted = adapt_texts(*invented_comments(ANIME, 400), texts)
    guesses = adapted.model.predict(texts).polarity.argmax(axis=1)
    assert np.mean(np.where(guesses == 2, "positive", "negative") == labels) > 0.95


@pytest.mark.parametrize(
    ("target", "classes", "message"),
    [
        (invented_comments(COOKING, 99)[0], ("positive",), "one class"),
        ([f"龘{chr(0x3400 + n)}靐" for n in range(99)], ("positive", "negative"), "share 0 words"),
        (
            [f"this is a very good film {n}" for n in range(99)],
            ("positive", "negative"),
            "no words",
        ),
        ([], ("positive", "negative"), "each needs 20"),
    ],
)
def test_what_cannot_be_adapted_is_named(target, classes, message):
    with pytest.raises(ReelpulseError, match=message):
        adapt_texts(*invented_comments(ANIME, 99, classes), target)


def test_texts_with_no_feature_in_common_are_refused():
    letters = [chr(0x3400 + n) for n in range(100)]
    with pytest.raises(ReelpulseError, match="share 0 words"):
        adapt_texts(letters[:50], ["positive", "negative"] * 25, letters[50:])


def test_a_source_in_a_third_language_is_named():
    texts = [f"это очень хороший фильм {n}" for n in range(100)]
    with pytest.raises(ReelpulseError, match="neither Chinese nor English"):
        adapt_texts(texts, ["positive", "negative"] * 50, texts)


def test_texts_are_drawn_up_to_a_size(monkeypatch):
    monkeypatch.setattr("ml.sentiment.adaptation.files.MAX_BYTES", 30_000)
    chance = random.Random(0)
    texts = ["".join(chance.sample(sorted({*"".join(FILLERS)}), 10)) * 2 for _ in range(2000)]
    domains, _ = domains_of(*invented_comments(ANIME, 99), texts)
    assert domains.target.shape[0] == 30_000 // len(texts[0].encode())


def test_a_category_must_beat_the_model_that_scores_it_and_can_be_restored(slang_labels, tmp_path):
    labelled, registry = usable_labels(*slang_labels), Registry(tmp_path)

    def train(champion, training):
        return amend(champion, list(training), class_numbers(list(training.values())))

    def is_promoted(name, holder):
        domain = Domain(name, dict.fromkeys(labelled, holder))
        return contest(train, labelled, tmp_path, domain).is_promoted

    assert is_promoted("platform:douyin", "shipped")
    assert not is_promoted("category:美食", registry.read().model_of(["platform:douyin"]))

    assert (registry.roll_back(), registry.read().domains) == ("shipped", {})
    assert registry.roll_back("v1") == "shipped"
    assert registry.read().domains == {"platform:douyin": "v1"}


def test_a_folder_from_a_newer_release_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("ml.sentiment.folder.FORMAT_VERSION", 2)
        FolderModel(UNDECIDED).save(tmp_path)
    with pytest.raises(ReelpulseError, match="newer"):
        load_model(str(tmp_path))


@pytest.mark.parametrize(
    ("language", "end", "middle"),
    [(Language.ENGLISH, "第{}集", "太烂了{}"), (Language.CHINESE, "part {} ", "awful {} ")],
)
def test_a_folder_leaves_the_other_language_to_the_default(language, end, middle, tmp_path):
    text = "".join(part.format(n) for part in (end, middle, end) for n in range(40))
    FolderModel(UNDECIDED, language, length=2_000).save(tmp_path)
    assert load_model(str(tmp_path)).score([text]) == load_model().score([text])


def test_real_english_reviews_are_read_whole_and_better_than_unadapted(shared_data, tmp_path):
    reviews = Corpora(shared_data).rows(ENGLISH_REVIEWS)
    source, target = (
        random.Random(0).sample([row for row in reviews if row["domain"] == domain], 1000)
        for domain in ("kitchen", "electronics")
    )
    texts = [row["text"] for row in target]
    labels = [row["label"] for row in source]
    adapt_texts([row["text"] for row in source], labels, texts)[1].save(tmp_path)

    scores = load_model(str(tmp_path)).score(texts)
    is_right = [s.sentiment == row["label"] for s, row in zip(scores, target, strict=True)]
    assert np.mean(is_right) > 0.83
