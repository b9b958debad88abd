import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.sentiment import Score, load_model
from ml.sentiment.behaviour import behaviour_sentences, check_behaviour
from ml.sentiment.loading import SHIPPED_FILES
from ml.sentiment.model import EMOTIONS, POLARITIES, SHIPPED
from storage.errors import ReelpulseError


@pytest.fixture(scope="module")
def default():
    return load_model()


@pytest.mark.parametrize("name", SHIPPED_FILES)
def test_every_model_reads_plain_comments(name):
    scores = load_model(name).score(["太好看了，好喜欢", "垃圾，真恶心", "第二集在周六"])
    assert [score.sentiment for score in scores] == ["positive", "negative", "neutral"]


def test_the_default_passes_the_behaviour_checks(default):
    totals = Counter(sentence.kind for sentence in behaviour_sentences())
    right = check_behaviour(default)
    shares = {kind: right[kind] / total for kind, total in totals.items()}
    assert shares.pop("sarcasm") > 0  # Most sarcasm is missed, as the model card says.
    assert min(shares.values()) >= 0.75, shares


def test_the_score_carries_intensity(default):
    texts = ["垃圾到家了，恶心", "有点一般", "还行", "太好看了，神作！"]
    scores = [score.sentiment_score for score in default.score(texts)]
    assert scores == sorted(scores)


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("请问这首歌叫什么名字？", "is_question", True),
        ("想赚零花钱的加我微信 qwe1234", "is_spam", True),
        ("你就是个傻逼，脑残东西", "is_abusive", True),
        ("气死我了，什么破服务", "emotion", "angry"),
        ("好难过，想哭", "emotion", "sad"),
        ("今天太开心了", "emotion", "happy"),
    ],
)
def test_flags_and_emotion(default, text, field, value):
    marked, plain = default.score([text, "第二集在周六"])
    assert getattr(marked, field) == value != getattr(plain, field)


def test_plain_emoji_alone_are_read_and_are_not_spam(default):
    scores = default.score(["😡", "👎", "🤮", "💔", "😀", "👍🏽", "❤️", "💯"])
    assert [score.sentiment for score in scores] == ["negative"] * 4 + ["positive"] * 4
    assert not any(score.is_spam for score in scores)


def test_english_goes_to_the_english_model(default):
    scores = default.score(["I love this so much", "This is terrible", "what song is this?"])
    assert [score.sentiment for score in scores] == ["positive", "negative", "neutral"]


def test_another_language_gets_no_guess(default):
    assert default.score(["この動画は最高です", "Me gusta mucho"]) == [Score(), Score()]


def test_the_same_comment_typed_another_way_scores_the_same(default):
    one, other = default.score(["这个视频真难看!", "回复 @某人 :這個視頻真難看！"])
    assert one == other


@given(st.lists(st.text() | st.text("好不看差哈[]笑哭😂@ a?") | st.text(st.characters())))
def test_any_texts_give_coherent_scores_that_ignore_their_neighbours(default, texts):
    scores = default.score(texts)
    assert scores == [default.score([text])[0] for text in texts]
    for score in (score for score in scores if score != Score()):
        chances = [getattr(score, f"{name}_probability") for name in POLARITIES]
        assert sum(chances) == pytest.approx(1, abs=0.002)
        assert chances[POLARITIES.index(score.sentiment)] == max(chances)
        assert score.sentiment_score == pytest.approx(chances[2] - chances[0], abs=0.002)
        assert score.emotion in (*EMOTIONS, None)
        assert (score.sentiment, score.emotion) not in {
            ("negative", "happy"),
            ("positive", "angry"),
        }


def test_the_lexicon_follows_negation_degree_and_contrast():
    texts = ["不喜欢", "有点喜欢", "喜欢", "非常喜欢", "喜欢，但是恶心", "恶心，但是喜欢"]
    negated, mild, plain, strong, ends_badly, ends_well = (
        score.sentiment_score for score in load_model("lexicon").score(texts)
    )
    assert negated < 0 < mild < plain < strong
    assert ends_badly < 0 < ends_well


def test_versions_are_steady_and_tell_models_apart(default):
    versions = {load_model(name).version for name in SHIPPED_FILES}
    assert len(versions) == len(SHIPPED_FILES)
    assert default.version in versions


def test_an_unknown_model_names_the_choices():
    with pytest.raises(ReelpulseError, match="choose from deep, "):
        load_model("bert")


def test_a_pickle_is_not_loaded(tmp_path):
    np.savez(tmp_path / "model.npz", vocabulary=np.array([{}], dtype=object))
    with pytest.raises(ReelpulseError, match="damaged"):
        load_model(str(tmp_path))


def test_the_shipped_models_stay_under_15_mb():
    assert 1e6 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 15e6


def test_a_version_needs_no_network_and_scoring_no_training_library():
    code = (
        "import sys; from ml.sentiment import load_model; model = load_model();"
        "print(*{'onnxruntime', 'rjieba'} & sys.modules.keys()); model.score(['好', 'nice']);"
        "print(*{'jieba', 'scipy', 'sklearn', 'torch'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
