"""The neighbour probabilities that a hasher learns to reproduce. A row sums to 1, or to 0."""

import faiss
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ml.arrays import Floats
from ml.duplicates.imaging import Indices

# Beyond three times the perplexity a Gaussian's weights are negligible, so the rows stay sparse.
_NEAREST = 48
_PERPLEXITY = 15
_RECIPROCAL = 20


def nearest(view: Floats) -> tuple[Floats, Indices]:
    """Each row's squared distances to its nearest others, and their places."""
    view = np.ascontiguousarray(view)
    distances, places = faiss.knn(view, view, min(_NEAREST + 1, len(view)))
    # With equal rows, a row need not be its own first neighbour.
    others = np.argsort(places == np.arange(len(view))[:, None], axis=1, kind="stable")[:, :-1]
    return np.take_along_axis(distances, others, 1), np.take_along_axis(places, others, 1)


def gaussian(distances: Floats, places: Indices) -> sparse.csr_array:
    """Bisection finds each row's precision, so that all rows have the same perplexity."""
    excess = (distances - distances[:, :1]).astype(np.float64) / (distances.mean() + 1e-12)
    low, high = np.full((2, len(excess), 1), [[[-20.0]], [[20.0]]])
    for _ in range(30):
        log_precision = (low + high) / 2
        energy = excess * np.exp(log_precision)
        weights = np.exp(-energy)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * energy).sum(axis=1, keepdims=True) / total
        is_too_wide = entropy > np.log(_PERPLEXITY)
        low = np.where(is_too_wide, log_precision, low)
        high = np.where(is_too_wide, high, log_precision)
    return _at(places, weights / total)


def reciprocal(places: Indices) -> sparse.csr_array:
    """The Jaccard overlap of two rows' sets of reciprocal neighbours."""
    closest = places[:, :_RECIPROCAL]
    near = _at(closest, np.ones(closest.shape))
    mutual = near * near.T + sparse.eye_array(len(places))
    shared, sizes = (mutual @ mutual.T).tocoo(), mutual.sum(axis=1)
    shared.data /= sizes[shared.row] + sizes[shared.col] - shared.data
    return _among_others(shared)


def same_label(labels: ArrayLike) -> sparse.csr_array:
    _, classes = np.unique(labels, return_inverse=True)
    members = sparse.csr_array((np.ones(len(classes)), (np.arange(len(classes)), classes)))
    return _among_others(members @ members.T)


def by_rows(weights: sparse.sparray) -> sparse.csr_array:
    return sparse.csr_array(weights * (1 / np.maximum(weights.sum(axis=1), 1e-12))[:, None])


def _among_others(weights: sparse.sparray) -> sparse.csr_array:
    return by_rows(weights - sparse.diags_array(weights.diagonal()))


def _at(places: Indices, values: NDArray[np.float64]) -> sparse.csr_array:
    count, width = places.shape
    starts = np.arange(count + 1) * width
    return sparse.csr_array((values.ravel(), places.flatten(), starts), shape=(count, count))
