"""Floors a little under the model card's figures, so that a change to text handling is noticed."""

import pytest

from ml.sentiment import load_model
from ml.sentiment.metrics import report
from ml.sentiment.recipe.corpora import COMMENTS, ENGLISH, Corpora


@pytest.mark.parametrize(
    ("model", "data", "floor"),
    [
        ("deep", COMMENTS, 0.74),
        ("svm", COMMENTS, 0.71),
        ("maxent", COMMENTS, 0.71),
        ("naive-bayes", COMMENTS, 0.67),
        ("lexicon", COMMENTS, 0.60),
        ("deep", ENGLISH, 0.54),
    ],
)
def test_macro_f1_on_dev(shared_data, model, data, floor):
    rows = Corpora(shared_data).rows(data, "dev")
    scores = load_model(model).score([row["text"] for row in rows])
    assert report([row["label"] for row in rows], scores)["macro_f1"] > floor
