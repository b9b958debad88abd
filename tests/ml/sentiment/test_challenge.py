import random

import pytest

from ml.sentiment import load_model
from ml.sentiment.challenge import challenge
from ml.sentiment.examples import split, usable_labels
from ml.sentiment.recipe.composed import composed_rows
from ml.sentiment.registry import Registry
from storage.errors import ReelpulseError


def sentiment(models_dir, text):
    return load_model(models_dir=models_dir).score([text])[0].sentiment


def test_a_challenger_that_wins_is_promoted(slang_labels, tmp_path):
    shipped = load_model()
    assert sentiment(tmp_path, "结局是蓝瓜") != "negative"

    verdict = challenge(*slang_labels, tmp_path)

    assert verdict.is_promoted, verdict.summary
    assert sentiment(tmp_path, "结局是蓝瓜") == "negative"
    champion = load_model(models_dir=tmp_path)
    assert champion.version.startswith("v1-")
    assert champion.score(["请问在哪里买"])[0].is_question
    assert load_model("shipped", tmp_path).version == shipped.version


def test_a_later_challenger_keeps_what_the_champion_learned(slang_labels, tmp_path):
    texts, labels = slang_labels
    challenge(texts, labels, tmp_path)
    renamed = [text.replace("咕噜", "方糖").replace("蓝瓜", "木鱼") for text in texts]

    assert challenge(renamed, labels, tmp_path).is_promoted
    assert sentiment(tmp_path, "结局是木鱼") == sentiment(tmp_path, "结局是蓝瓜") == "negative"
    assert [Registry(tmp_path).roll_back() for _ in range(2)] == ["v1", "shipped"]
    assert Registry(tmp_path).roll_back("v2") == "v2"


def test_a_rollback_holds_against_the_same_labels(slang_labels, tmp_path):
    challenge(*slang_labels, tmp_path)
    Registry(tmp_path).roll_back()

    assert not challenge(*slang_labels, tmp_path).is_promoted
    assert load_model(models_dir=tmp_path).version == load_model().version


def test_a_deleted_model_is_trained_again_unless_it_was_rolled_back(slang_labels, tmp_path):
    registry = Registry(tmp_path)
    challenge(*slang_labels, tmp_path)
    registry.delete(lambda entry: True)
    assert challenge(*slang_labels, tmp_path).is_promoted

    registry.roll_back()
    registry.delete(lambda entry: True)
    assert not challenge(*slang_labels, tmp_path).is_promoted


def test_random_labels_do_not_win(slang_labels, tmp_path):
    texts, labels = slang_labels
    random.Random(0).shuffle(labels)
    verdict = challenge(texts, labels, tmp_path)
    assert not verdict.is_promoted
    assert "no clear win" in verdict.summary


def test_a_winner_that_unlearns_the_language_is_refused(tmp_path):
    swapped = {"positive": "negative", "negative": "positive", "neutral": "neutral"}
    rows = composed_rows("chinese")[::3]
    verdict = challenge([r["text"] for r in rows], [swapped[r["label"]] for r in rows], tmp_path)
    assert not verdict.is_promoted
    assert "failed the checks of plain" in verdict.summary
    assert load_model(models_dir=tmp_path).version == load_model().version


@pytest.mark.parametrize("texts", [[], ["好"] * 500, [f"so good {n}" for n in range(500)]])
def test_too_few_labels_get_a_plain_verdict(texts, tmp_path):
    verdict = challenge(texts, ["positive"] * len(texts), tmp_path)
    assert not verdict.is_promoted
    assert "needs 100" in verdict.summary


def test_texts_with_nothing_in_common_do_not_win(tmp_path):
    texts = [chr(code) for code in range(0x3400, 0x3500)]
    assert not challenge(texts, ["positive"] * len(texts), tmp_path).is_promoted


def test_the_last_label_of_a_text_counts():
    assert usable_labels(["好看", "好看 "], ["negative", "positive"]) == {"好看": "positive"}


def test_a_text_never_changes_side(slang_labels):
    labelled = usable_labels(*slang_labels)
    _, early = split(dict(list(labelled.items())[::3]))
    training, _ = split(labelled)
    assert early
    assert not early.keys() & training.keys()


def test_a_damaged_champion_is_named_and_can_be_rolled_back(slang_labels, tmp_path):
    challenge(*slang_labels, tmp_path)
    Registry(tmp_path).file_of("v1").write_bytes(b"PK")
    with pytest.raises(ReelpulseError, match="rollback"):
        load_model(models_dir=tmp_path)
    Registry(tmp_path).roll_back()
    assert sentiment(tmp_path, "太好看了") == "positive"
