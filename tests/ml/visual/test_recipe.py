import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.linear_model import Ridge

from ml.visual.heads import Features, Heads, apply
from ml.visual.recipe import ridge
from ml.visual.recipe.ridge import Block, fit_ridge
from ml.visual.recipe.training import Posts, Rated, fit_heads


def test_the_weights_and_the_held_out_guesses_are_those_of_plain_refitting(monkeypatch):
    monkeypatch.setattr(ridge, "PENALTIES", (1.0,))
    random, groups = np.random.default_rng(0), np.arange(120) // 4
    values = random.normal(5, 3, (120, 8))
    targets = values[:, 0] + random.normal(size=120)
    plain = Ridge(alpha=values.var(axis=0).sum())

    fitted = fit_ridge([Block(values)], targets, groups)

    refitted = plain.fit(values, targets).predict(values)
    assert apply(fitted.weights, values) == pytest.approx(refitted)
    refitted = plain.fit(values[4:], targets[4:]).predict(values[:4])
    assert fitted.held_out[:4] == pytest.approx(refitted, abs=0.01)


def test_heads_learn_what_was_planted_and_survive_saving(tmp_path):
    random = np.random.default_rng(0)
    seen, posted, new = (Features(*random.normal(size=(4, 90, 5))) for _ in range(3))
    leanings = random.uniform(size=(90, 2))
    pictured, captioned = posted.vector[:, 0], 3 * leanings @ [-1, 1]
    classes = (np.digitize(each, [-0.5, 0.5]) for each in (pictured, pictured + captioned))
    rated = Rated([], seen, (np.arange(90) // 3).astype(str), seen.vector[:, 0], seen.texture[:, 1])

    fit_heads(rated, Posts(posted, leanings, *classes)).save(tmp_path / "heads.npz")

    heads = Heads.load(tmp_path / "heads.npz")
    assert spearmanr(apply(heads.valence, *new), new.vector[:, 0])[0] > 0.95
    assert spearmanr(apply(heads.beauty, *new), new.texture[:, 1])[0] > 0.95
    logits = apply(heads.fusion, np.full((2, 3), 1 / 3), np.eye(2))
    assert logits.argmax(axis=1).tolist() == [0, 2]
