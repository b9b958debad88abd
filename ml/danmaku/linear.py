"""The default model: softmax regression on a danmaku's wording and its context."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ml.danmaku import wording
from ml.danmaku.arrays import Arrays
from ml.danmaku.background import Background
from ml.danmaku.context import context
from ml.danmaku.grams import Grams
from ml.danmaku.pools import Pools
from ml.sentiment.model import Floats, softmax

# The groups of features, in column order. The smaller its scale, the more a group's weights are
# held down in training.
SCALES = {"ngrams": 1.0, "bias": 3.0, "cues": 0.5, "texture": 0.1, "context": 0.06}


@dataclass(frozen=True)
class LinearModel:
    background: Background
    weights: Floats
    """One row a feature, one column a class."""

    def predict(self, pools: Pools) -> Floats:
        of_wordings, of_rows = _features(pools, self.background, SCALES)
        own, shared = np.split(self.weights, [of_wordings.shape[1]])
        return softmax((of_wordings @ own)[pools.wording_of] + of_rows @ shared)

    def arrays(self) -> Arrays:
        (used,) = np.nonzero(self.weights.any(axis=1))
        return {
            # As steps, these compress to a third.
            "background_steps": np.diff(self.background.codes, prepend=0),
            "background_counts": self.background.counts.astype(np.int32),
            "shape": np.array(self.weights.shape),
            "used": used.astype(np.int32),
            "weights": self.weights[used].astype(np.float16),
        }

    @classmethod
    def from_arrays(cls, saved: Arrays) -> Self:
        weights = np.zeros(saved["shape"])
        weights[saved["used"]] = saved["weights"]
        background = Background(saved["background_steps"].cumsum(), saved["background_counts"])
        return cls(background, weights)


def features(
    pools: Pools, background: Background, groups: Collection[str] = SCALES
) -> sparse.csr_array:
    """One row a danmaku. The columns of any other group are 0."""
    of_wordings, of_rows = _features(pools, background, groups)
    return sparse.hstack([of_wordings[pools.wording_of], of_rows], format="csr")


def _features(
    pools: Pools, background: Background, groups: Collection[str]
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Those of each distinct wording, and those of each danmaku."""
    characters, count = Grams.characters(pools.wordings), len(pools.wordings)
    found = {
        "ngrams": wording.ngrams(characters, count),
        "bias": np.ones((count, 1)),
        "cues": wording.cues(pools.wordings),
        "texture": wording.texture(characters, count, background),
        "context": context(pools, characters, background),
    }
    *own, shared = (
        sparse.csr_array(found[name]) * (scale * (name in groups)) for name, scale in SCALES.items()
    )
    return sparse.hstack(own, format="csr"), shared
