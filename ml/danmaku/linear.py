"""The default model: softmax regression on a danmaku's wording and its context."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ml.arrays import Arrays, Floats, Mask, softmax
from ml.danmaku import wording
from ml.danmaku.background import Background
from ml.danmaku.context import context
from ml.danmaku.grams import Grams
from ml.danmaku.pools import Pools

# The smaller a group's scale, the more training holds its weights down.
SCALES = {"ngrams": 1.0, "bias": 3.0, "cues": 0.5, "texture": 0.1, "context": 0.06}


@dataclass(frozen=True)
class LinearModel:
    background: Background
    weights: Floats
    """One row a feature, one column a class."""

    def predict(self, pools: Pools) -> Floats:
        logits, start = np.zeros((len(pools), self.weights.shape[1])), 0
        for name, block in feature_groups(pools, self.background).items():
            own = block @ self.weights[start : start + block.shape[1]] * SCALES[name]
            start += block.shape[1]
            logits += own if name == "context" else own[pools.wording_of]
        return softmax(logits)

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
        groups = feature_groups(Pools.of(["字"], [0], [0]), background)
        if len(weights) != sum(block.shape[1] for block in groups.values()):
            raise ValueError("The weights are for other features.")
        return cls(background, weights)


def features(pools: Pools, background: Background, rows: Mask) -> sparse.csr_array:
    """The features of these danmaku, each among the whole of its pool."""
    scaled = [
        sparse.csr_array(block[rows if name == "context" else pools.wording_of[rows]])
        * SCALES[name]
        for name, block in feature_groups(pools, background).items()
    ]
    return sparse.hstack(scaled, format="csr")


def feature_groups(pools: Pools, background: Background) -> dict[str, Floats | sparse.csr_array]:
    """Context has one row a danmaku, and each other group one row a wording."""
    characters, count = Grams.characters(pools.wordings), len(pools.wordings)
    suspect = wording.cues(pools.wordings, "suspect")
    return {
        "ngrams": wording.ngrams(characters, count),
        "bias": np.ones((count, 1)),
        "cues": np.hstack([suspect, wording.cues(pools.wordings, "harmless")]).astype(float),
        "texture": wording.texture(characters, count, background),
        "context": context(pools, characters, background, suspect.sum(axis=1) > 0),
    }
