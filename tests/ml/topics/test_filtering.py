import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier

from ml.topics import training
from ml.topics.examples import Example, shipped_examples, training_features
from ml.topics.filtering import TREE_DEPTH, load_filter, own_filter_file
from storage.errors import ReelpulseError


def test_the_stored_trees_answer_as_scikit_learn_does():
    rows = np.random.default_rng(0).random((600, 5), np.float32)
    model = GradientBoostingClassifier(
        init="zero", n_estimators=20, learning_rate=0.06, max_depth=TREE_DEPTH, min_samples_leaf=60
    ).fit(rows, rows[:, 0] * rows[:, 3] > 0.2)
    ours = training.forest_of(model).probabilities(rows)
    assert ours == pytest.approx(model.predict_proba(rows)[:, 1], abs=1e-4)


def test_each_threshold_meets_its_precision_on_channels_that_were_not_trained_on(tmp_path):
    shipped, topic_filter = shipped_examples(), load_filter(tmp_path)
    validation = shipped.validation
    assert {each.group for each in shipped.training}.isdisjoint(each.group for each in validation)
    scores = topic_filter.scores([each[:2] for each in validation])
    is_central = np.array([each.is_central for each in validation])
    for precision in (0.5, 0.7, 0.9):
        reached = is_central[scores >= topic_filter.threshold(precision)].mean()
        assert precision <= reached < precision + 0.06
    with pytest.raises(ReelpulseError, match=r"ask for 0\.9\d or less"):
        topic_filter.threshold(0.999)


def test_no_example_is_told_its_own_label():
    measures = shipped_examples().training[0].measures

    def shares(is_central):
        examples = [Example("Q1", measures, is_central, "a"), Example("Q1", measures, True, "b")]
        return training_features(examples)[:, -1]

    assert shares(True)[0] == shares(False)[0]
    assert shares(True)[1] > shares(False)[1]


def test_a_filter_that_another_version_trained_is_not_used(tmp_path):
    own_filter_file(tmp_path).write_text('{"trained_by": "other", "forest": "unreadable"}')
    assert load_filter(tmp_path) == load_filter(tmp_path / "elsewhere")
