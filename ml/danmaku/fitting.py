"""Fits the default model's weights, from nothing or onward from a model's own."""

import numpy as np
from scipy import optimize, sparse

from ml.arrays import Floats, Mask, softmax
from ml.danmaku.examples import CLASSES

# How dearly weights pay for moving from where they started.
_PENALTY = 0.4
_MOST_STEPS = 200


def fit(features: sparse.csr_array, allowed: Mask, start: Floats | None = None) -> Floats:
    """Make the classes that each row's label allows as likely as the penalty permits."""
    weights = np.zeros((features.shape[1], len(CLASSES))) if start is None else start.copy()
    offsets = features @ weights
    # An n-gram that one danmaku alone has would only learn that danmaku by heart.
    (columns,) = np.nonzero(np.bincount(features.indices[features.data != 0]) > 1)
    seen = features[:, columns]
    transposed = seen.T.tocsr()

    def loss(flat: Floats) -> tuple[float, Floats]:
        change = flat.reshape(-1, len(CLASSES))
        chances = softmax(offsets + seen @ change)
        right = chances * allowed + 1e-12
        likelihoods = right.sum(axis=1, keepdims=True)
        slope = transposed @ (chances - right / likelihoods) + _PENALTY * change
        return float(_PENALTY / 2 * flat @ flat - np.log(likelihoods).sum()), slope.ravel()

    found = optimize.minimize(
        loss,
        np.zeros(len(columns) * len(CLASSES)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": _MOST_STEPS, "ftol": 1e-5},
    )
    weights[columns] += found.x.reshape(-1, len(CLASSES))
    return weights


def cross_validate(
    features: sparse.csr_array, allowed: Mask, folds: list[Mask], start: Floats | None = None
) -> Floats:
    """Each row's chance of being noise, by weights that never saw its fold. NaN outside them."""
    chances = np.full(len(allowed), np.nan)
    for is_held_out in folds:
        weights = fit(features[~is_held_out], allowed[~is_held_out], start)
        chances[is_held_out] = 1 - softmax(features[is_held_out] @ weights)[:, 0]
    return chances


def threshold_for(good_chances: Floats, share: float = 0.03) -> float:
    """The chance of noise above which this share of these good danmaku lie.

    The default leaves room under 5%, since one video differs from the next.
    """
    return round(float(np.quantile(good_chances, 1 - share, method="higher")), 3)
