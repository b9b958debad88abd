"""How far relaxed codes are from the target probabilities, with the gradient by the codes.

Both losses mix KL(P||Q), which stands for recall, with KL(Q||P), which stands for precision.
"""

import numpy as np

from ml.arrays import Floats

_FLOOR = 1e-12


def gaussian_loss(codes: Floats, targets: Floats, recall_weight: float) -> tuple[float, Floats]:
    """SMVH: each row of `targets` and of the codes' Gaussian similarities is a distribution."""
    distances = _squared_distances(codes)
    weights = np.exp(np.maximum(distances.min(axis=1, keepdims=True) - distances, -60))
    loss, pull = _divergence(targets, weights, recall_weight, axis=1)
    return loss / len(codes), _gradient(codes, pull) / len(codes)


def student_loss(codes: Floats, targets: Floats, recall_weight: float) -> tuple[float, Floats]:
    """t-USMVH and t-UDH: one joint distribution, against the codes' Student-t similarities."""
    weights = 1 / (1 + _squared_distances(codes))
    loss, pull = _divergence(targets + targets.T, weights, recall_weight, axis=None)
    return loss, _gradient(codes, pull * weights)


def _squared_distances(codes: Floats) -> Floats:
    """Infinite on the diagonal: nothing is its own neighbour."""
    products = codes @ codes.T
    distances: Floats = products.diagonal() + products.diagonal()[:, None] - 2 * products
    np.fill_diagonal(distances, np.inf)
    return distances


def _divergence(
    targets: Floats, weights: Floats, recall_weight: float, axis: int | None
) -> tuple[float, Floats]:
    """The loss, and its derivative by each pair's negative log weight."""
    p = (targets + _FLOOR) / (targets + _FLOOR).sum(axis=axis, keepdims=True)
    q = weights / weights.sum(axis=axis, keepdims=True)
    log_ratio = np.log((q + 1e-30) / p)
    np.fill_diagonal(log_ratio, 0)
    recall, precision = -(p * log_ratio).sum(), (q * log_ratio).sum(axis=axis, keepdims=True)
    loss = recall_weight * recall + (1 - recall_weight) * precision.sum()
    return float(loss), recall_weight * (p - q) + (1 - recall_weight) * q * (precision - log_ratio)


def _gradient(codes: Floats, pull: Floats) -> Floats:
    mutual = pull + pull.T
    return 2 * (mutual.sum(axis=1, keepdims=True) * codes - mutual @ codes)
