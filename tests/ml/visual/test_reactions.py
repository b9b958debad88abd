import numpy as np
import pytest

from ml.sentiment import load_model
from ml.visual.ontology import pairs
from ml.visual.reactions.assistant import suggest
from ml.visual.reactions.bayes import Reaction, TooLittleDataError, learn, log_likelihoods
from ml.visual.reactions.stored import load_reactions, save_reactions
from ml.visual.reactions.words import Usage, mine_reactions
from storage.settings import Settings
from tests.ml.visual.planted import CONCEPTS, planted_reactions

CAT = [pair for pair in pairs() if pair.name == "cute cat"]
EXPECTED = [Reaction("可爱", 0.4, 3.0), Reaction("治愈", 0.2, 2.0), Reaction("喜欢", 0.2, 1.0)]


def test_planted_links_are_recovered_and_beat_the_prior_on_new_pictures():
    words, concepts, counts, causes = planted_reactions(400, seed=1)

    model = learn(words, concepts[:300], counts[:300])

    assert model.links.argmax(axis=0)[: len(causes)].tolist() == causes.tolist()
    shares = counts[300:] / counts[300:].sum(axis=1, keepdims=True)
    likelihood = log_likelihoods(shares, model.shares(concepts[300:])).mean()
    assert likelihood > log_likelihoods(shares, model.prior).mean() + 0.03
    lifts = [model.reaction(picture, words[0]).lift for picture in np.eye(CONCEPTS)]
    assert np.argmax(lifts) == causes[0]


def test_too_few_pictures_and_pictures_that_tell_nothing_give_no_model():
    words, concepts, counts, _ = planted_reactions(200, seed=1)

    with pytest.raises(TooLittleDataError, match=r"takes 30 pictures .* there are 29"):
        learn(words, concepts[:29], counts[:29])
    with pytest.raises(TooLittleDataError, match="there are 0"):
        learn([], np.array([]), np.zeros((0, 0)))
    for seed in range(5):
        with pytest.raises(TooLittleDataError, match="does not yet tell"):
            learn(words, np.random.default_rng(seed).permutation(concepts), counts)


def test_the_reason_for_having_no_model_replaces_the_model():
    words, concepts, counts, _ = planted_reactions(200, seed=1)
    settings, model = Settings(), learn(words, concepts, counts)

    save_reactions(settings, model)
    assert load_reactions(settings).predict(concepts[0]) == model.predict(concepts[0])
    save_reactions(settings, TooLittleDataError("Too few."))
    with pytest.raises(TooLittleDataError, match="Too few"):
        load_reactions(settings)


def test_reactions_are_common_words_that_lean_and_are_not_denied():
    topics = [Usage(word, 9, 0, 0) for word in ("音乐", "手机", "傻子", "camera")]
    used = [*topics, Usage("好看", 5, 3, 2), Usage("吓人", 2, 0, 2), Usage("amazing", 1, 1, 0)]

    words, counts = mine_reactions([used, used, [*used, Usage("壮观", 7, 7, 0)]], load_model())

    assert dict(zip(words, counts[0], strict=True)) == {"好看": 3, "吓人": 2, "amazing": 1}


def test_suggestions_bring_different_reactions_and_fit_the_picture():
    comments = ["这只猫好可爱！看完很治愈。", "可爱", "我很喜欢", "今天吃了火锅"]
    assert suggest(comments, EXPECTED, CAT) == ["这只猫好可爱！", "看完很治愈。", "我很喜欢"]


@pytest.mark.parametrize(
    "comment",
    [
        "这只狗好可爱",
        "一点也不可爱",
        "@用户 好可爱",
        "第3集好可爱",
        "可爱吗？",
        "小美在北京出差真可爱",
    ],
)
def test_a_comment_that_belongs_elsewhere_is_not_suggested(comment):
    assert suggest([comment], EXPECTED, CAT) == []
