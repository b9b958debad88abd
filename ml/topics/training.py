"""Trains the filter, and measures on other examples the precision at each threshold."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

from ml.arrays import Floats
from ml.topics.examples import Example, features, record_of, shipped_examples, training_features
from ml.topics.filtering import TREE_DEPTH, Forest, TopicFilter

# A member knows their own videos, and the shipped labels come from other channels.
_VERDICT_WEIGHT = 5
_LEARNING_RATE = 0.06
_INNER_NODES = 2**TREE_DEPTH - 1


def train_filter(training: Sequence[Example], validation: Sequence[Example]) -> TopicFilter:
    model = GradientBoostingClassifier(
        init="zero",
        n_estimators=150,
        learning_rate=_LEARNING_RATE,
        max_depth=TREE_DEPTH,
        subsample=0.7,
        max_features=0.3,
        min_samples_leaf=15,
        random_state=0,
    )
    labels, weights = zip(*((each.is_central, each.weight) for each in training), strict=True)
    model.fit(training_features(training), labels, sample_weight=weights)
    forest, record = forest_of(model), record_of(training)
    scores = forest.probabilities(features((each[:2] for each in validation), record))
    return TopicFilter(forest, record, _curve(scores, [each.is_central for each in validation]))


def train_with_verdicts(verdicts: Sequence[Example]) -> TopicFilter:
    """The shipped examples and members' verdicts. One video in four only sets the threshold."""
    examples = shipped_examples()
    for verdict in verdicts:
        if zlib.crc32(verdict.group.encode()) % 4:
            examples.training.append(verdict._replace(weight=_VERDICT_WEIGHT))
        else:
            examples.validation.append(verdict)
    return train_filter(examples.training, examples.validation)


def forest_of(model: GradientBoostingClassifier) -> Forest:
    """The trees as plain numbers, so that linking does not have to import scikit-learn."""
    trees = [_completed(estimator.tree_) for estimator in model.estimators_[:, 0]]
    return Forest(*map(list, zip(*trees, strict=True)))


def _completed(tree: Any) -> tuple[list[int], list[float], list[float]]:
    """A leaf above the last level stands for all of its descendants."""
    nodes = [0]
    for place in range(_INNER_NODES):
        children = tree.children_left[nodes[place]], tree.children_right[nodes[place]]
        nodes += [nodes[place] if child < 0 else child for child in children]
    inner, leaves = nodes[:_INNER_NODES], nodes[_INNER_NODES:]
    return (
        np.maximum(tree.feature[inner], 0).tolist(),
        tree.threshold[inner].round(7).tolist(),
        (tree.value[leaves, 0, 0] * _LEARNING_RATE).round(5).tolist(),
    )


def _curve(scores: Floats, is_central: Sequence[bool]) -> list[tuple[float, float]]:
    """The precision less one standard error (Wilson's), since the luckiest threshold is picked."""
    order = np.argsort(-scores)
    counts = np.arange(1, len(order) + 1)
    right = np.cumsum(np.array(is_central)[order])
    vouched = (right + 0.5 - np.sqrt(right * (counts - right) / counts + 0.25)) / (counts + 1)
    # Of equal scores the last counts. A point that a lower threshold beats is never chosen.
    points = dict(zip(scores[order].tolist(), vouched.tolist(), strict=True))
    curve: list[tuple[float, float]] = []
    for threshold, precision in reversed(points.items()):
        if not curve or round(precision, 3) > curve[0][1]:
            curve.insert(0, (threshold, round(precision, 3)))
    return curve
