"""Fits a linear amendment to a model's logits. With no evidence, the model stays as it was."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from ml.arrays import Floats, Integers
from ml.sentiment.calibration import cross_entropy
from ml.sentiment.linear import AmendedModel, LinearModel
from ml.sentiment.model import POLARITIES, Model
from ml.sentiment.pipelines import vectorizer

# The pull of each weight toward leaving the champion alone.
RESTRAINT = 8.0


def amend(champion: Model, folded: Sequence[str], classes: Integers) -> AmendedModel:
    """Maximum entropy on top of the champion's logits. Earlier amendments are merged in."""
    words = vectorizer()
    present = words.fit_transform(folded)
    start = champion.predict(folded).polarity
    shape = (present.shape[1], len(POLARITIES))

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        loss, gradient = cross_entropy(start + present @ flat.reshape(shape), classes)
        penalty = RESTRAINT / 2 * float(flat @ flat)
        return loss + penalty, (present.T @ gradient).ravel() + RESTRAINT * flat

    best = minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x
    learned = dict(zip(words.get_feature_names_out().tolist(), best.reshape(shape), strict=True))
    if isinstance(champion, AmendedModel):
        earlier, champion = champion.amendment, champion.base
        for feature, row in zip(earlier.vocabulary, earlier.weights, strict=True):
            learned[feature] = learned.get(feature, 0) + row
    # As precise as the file will be, so that the model which is judged is the one that is kept.
    weights = np.array(list(learned.values()), np.float16).astype(np.float32)
    no_bias = np.zeros(len(POLARITIES))
    return AmendedModel(champion, LinearModel(list(learned), weights, no_bias, is_normalised=False))
