"""The hashers, as scikit-learn transformers from multi-view features to packed bits.

SMVH follows Hao et al., IEEE Trans. Multimedia 2017. t-USMVH and t-UDH are reconstructed from the
abstract of Hao et al., IEEE TIP 2017, and t-UDH's network is a perceptron on the same features.
"""

from abc import ABC, abstractmethod
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import expit
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ml.arrays import Floats
from ml.duplicates import neighbours
from ml.duplicates.features import views_of
from ml.duplicates.imaging import Bytes, Indices
from ml.duplicates.losses import gaussian_loss, student_loss
from ml.duplicates.network import Network

_ANCHORS = 128
_NEIGHBOURS_AN_ANCHOR = 3


class RandomProjections(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """The baseline, and the point from which the others learn."""

    hidden_sizes: tuple[int, ...] = ()

    def __init__(self, bits: int = 256, seed: int = 0) -> None:
        self.bits = bits
        self.seed = seed

    def fit(
        self, features: Floats, y: ArrayLike | None = None, videos: ArrayLike | None = None
    ) -> Self:
        """Rows with the same `y` are near-duplicates. `videos` names the video of each row."""
        random = np.random.default_rng(self.seed)
        mean = features.mean(axis=0)
        # One scale for all: a rare histogram bin must not be blown up to the size of the rest.
        scale = np.sqrt(features.var(axis=0).mean())
        sizes = [features.shape[1], *self.hidden_sizes, self.bits]
        self.network_ = Network([_random_layer(random, *shape) for shape in pairwise(sizes)])
        self._learn((features - mean) / scale, y, videos, random)
        first = self.network_.layers[0]
        first[:-1] /= scale
        first[-1] -= mean @ first[:-1]
        return self

    def transform(self, features: Floats) -> Bytes:
        check_is_fitted(self)
        return self.network_.codes(features)

    def _learn(
        self,
        features: Floats,
        y: ArrayLike | None,
        videos: ArrayLike | None,
        random: np.random.Generator,
    ) -> None:
        """Nothing."""


class StochasticHasher(RandomProjections, ABC):
    """Makes relaxed codes reproduce neighbour probabilities, by Adam on batches of neighbours."""

    def __init__(
        self,
        bits: int = 256,
        seed: int = 0,
        steps: int = 500,
        learning_rate: float = 0.003,
        recall_weight: float = 0.9,
        decay: float = 3e-3,
    ) -> None:
        super().__init__(bits, seed)
        self.steps = steps
        self.learning_rate = learning_rate
        self.recall_weight = recall_weight
        self.decay = decay

    @abstractmethod
    def targets(self, features: Floats, y: ArrayLike | None, videos: ArrayLike) -> sparse.csr_array:
        """For each row, the probability of each other row being its neighbour."""

    @abstractmethod
    def divergence(self, codes: Floats, targets: Floats) -> tuple[float, Floats]: ...

    def objective(self, features: Floats, targets: Floats) -> tuple[float, list[Floats]]:
        """The loss on one batch, and its gradient by each layer."""
        layers = self.network_.layers
        *inputs, logits = self.network_.activations(features)
        codes = expit(logits)
        loss, by_codes = self.divergence(codes, targets)
        gradients = self.network_.gradients(inputs, by_codes * codes * (1 - codes))
        loss += self.decay / 2 * sum(float(np.vdot(layer, layer)) for layer in layers)
        return loss, [g + self.decay * layer for g, layer in zip(gradients, layers, strict=True)]

    def _learn(
        self,
        features: Floats,
        y: ArrayLike | None,
        videos: ArrayLike | None,
        random: np.random.Generator,
    ) -> None:
        videos = np.arange(len(features)) if videos is None else videos
        targets = neighbours.by_rows(self.targets(features, y, videos))
        layers = self.network_.layers
        means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
        for step in range(1, self.steps + 1):
            batch = _batch(targets, random)
            within = targets[batch][:, batch].astype(np.float32).toarray()
            _, gradients = self.objective(features[batch], within)
            rate = self.learning_rate * min(1, 2 - 2 * step / self.steps)
            rate *= (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for layer, gradient, mean, square in zip(
                layers, gradients, means, squares, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                layer -= rate * mean / (np.sqrt(square) + 1e-8)


class SMVH(StochasticHasher):
    """Stochastic multi-view hashing, supervised."""

    truth_weight = 0.9

    def targets(self, features: Floats, y: ArrayLike | None, videos: ArrayLike) -> sparse.csr_array:
        if y is None:
            raise ValueError("SMVH is supervised: give y, or use TUSMVH.")
        views = [neighbours.gaussian(*neighbours.nearest(view)) for view in views_of(features)]
        return (
            (0.99 - self.truth_weight) * sum(views) / len(views)
            + 0.01 * neighbours.same_label(videos)
            + self.truth_weight * neighbours.same_label(y)
        )

    def divergence(self, codes: Floats, targets: Floats) -> tuple[float, Floats]:
        return gaussian_loss(codes, targets, self.recall_weight)


class TUSMVH(StochasticHasher):
    """Student-t multi-view hashing. It ignores `y`."""

    def targets(self, features: Floats, y: ArrayLike | None, videos: ArrayLike) -> sparse.csr_array:
        nearest = [neighbours.nearest(view) for view in views_of(features)]
        return (
            0.6 * sum(neighbours.gaussian(*found) for found in nearest) / len(nearest)
            + 0.35 * neighbours.by_rows(sum(neighbours.reciprocal(places) for _, places in nearest))
            + 0.05 * neighbours.same_label(videos)
        )

    def divergence(self, codes: Floats, targets: Floats) -> tuple[float, Floats]:
        return student_loss(codes, targets, self.recall_weight)


class TUDH(TUSMVH):
    """The same targets and loss, through a hidden layer."""

    hidden_sizes = (512,)


HASHERS = {"SMVH": SMVH, "t-USMVH": TUSMVH, "t-UDH": TUDH, "random": RandomProjections}


def _random_layer(random: np.random.Generator, inputs: int, outputs: int) -> Floats:
    weights = random.normal(0, inputs**-0.5, (inputs, outputs))
    return np.vstack([weights, np.zeros(outputs)]).astype(np.float32)


def _batch(targets: sparse.csr_array, random: np.random.Generator) -> Indices:
    """Random anchors, each with neighbours drawn by their probabilities."""
    anchors = random.integers(targets.shape[0], size=_ANCHORS)
    rows = targets[anchors]
    # Each row sums to 1, so anchor k owns the stretch from k to k + 1 of the running total.
    draws = np.arange(_ANCHORS) + random.random((_NEIGHBOURS_AN_ANCHOR, _ANCHORS))
    drawn = np.searchsorted(np.cumsum(rows.data)[:-1], draws.ravel())
    return np.union1d(anchors, rows.indices[drawn])
