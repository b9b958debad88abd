import numpy as np
import pytest
import regex

from ml.sentiment import load_model
from ml.visual.bank import prompt, prompt_vectors
from ml.visual.fusion import fuse
from ml.visual.ontology import EMOTIONS, nouns, pairs
from tests.ml.visual.drawing import bar_chart, night_sky, saved

UNFIT = "ugly fat stupid dumb sexy naked nude crazy evil dead bloody drunk disgusting"


def test_about_1200_pairs_each_have_a_chinese_name_a_sentiment_and_a_vector():
    assert 1150 <= len({pair.name for pair in pairs()}) == len(pairs()) <= 1250
    for pair in pairs():
        assert regex.fullmatch(r"\p{Han}+", pair.chinese), pair
        assert -2 <= pair.sentiment <= 2
        assert pair.adjective not in UNFIT.split()
    assert {emotion for pair in pairs() for emotion in pair.emotions} == set(EMOTIONS)
    names = [*nouns(), *(pair.name for pair in pairs())]
    assert set(map(prompt, names)) <= prompt_vectors().keys()


def test_harm_to_something_dear_is_no_less_sad_for_that():
    sentiments = {pair.name: pair.sentiment for pair in pairs()}
    assert sentiments["sad puppy"] < sentiments["sad man"] < 0 < sentiments["adorable puppy"]


def test_the_noun_is_found_first_and_then_its_adjective(judge, tmp_path, verdict_on):
    sky = verdict_on(saved(night_sky(0), tmp_path / "sky.png"))
    chart = verdict_on(saved(bar_chart(0), tmp_path / "chart.png"))

    assert sky.pairs[0].noun in {"moon", "sky"}
    assert chart.pairs[0].noun == "chart"
    assert len({pair.noun for pair in sky.pairs}) == len(sky.pairs)
    # The pairs, the nouns and the adjectives each add up to 1.
    assert sky.concepts.sum() == pytest.approx(3)
    assert judge.bank.concept_names()[np.argmax(chart.concepts)] == "chart"


def test_real_pictures_get_their_subjects_and_their_moods(shared_data, verdict_on):
    lines = (shared_data / "images/oasis.tsv").read_text(encoding="utf-8").splitlines()
    file_of = {theme: file for file, theme, *_ in (line.split("\t") for line in lines)}
    penguins, dump = (
        verdict_on(shared_data / "images" / file_of[theme])
        for theme in ("Penguins", "Garbage dump")
    )

    assert penguins.pairs[0].noun == "penguin"
    assert penguins.emotion in {"joy", "trust", None}
    assert (dump.pairs[0].noun, dump.emotion) == ("rubbish", "disgust")
    assert penguins.sentiment_score > 0.3 > -0.3 > dump.sentiment_score
    assert penguins.aesthetic_score > dump.aesthetic_score + 0.3


def test_a_title_moves_the_fused_sentiment_in_either_language(tmp_path, verdict_on):
    chart = verdict_on(saved(bar_chart(0), tmp_path / "chart.png"))
    titles = [
        "太开心了，今年真棒",
        "太失望了，今年真糟糕",
        "A wonderful year",
        "A terrible #failure",
    ]

    fused = fuse([chart.polarity] * 5, [*titles, "カカカおじさん"], load_model())

    assert [each.sentiment for each in fused[:4]] == ["positive", "negative"] * 2
    assert fused[1].score < fused[4].score < fused[0].score
