"""Linear models over words and n-grams. They are fitted elsewhere, and run on numpy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from ml.arrays import Arrays, Floats, load_arrays, pack_lines, save_arrays, unpack_lines
from ml.sentiment.features import known_features
from ml.sentiment.model import Logits, Model
from ml.text.words import segmenter


@dataclass(frozen=True)
class LinearModel:
    """One row of weights a feature, which a text either has or lacks."""

    vocabulary: Sequence[str]
    weights: Floats
    bias: Floats
    is_normalised: bool
    """Whether a text's features are scaled to a vector of length 1."""

    def predict(self, folded: Sequence[str]) -> Logits:
        return Logits(self.sums(folded, list(map(segmenter().cut, folded))))

    def sums(self, folded: Sequence[str], cut_texts: Sequence[Sequence[str]]) -> Floats:
        """The outputs, for texts that are already cut into words."""
        text_of, row_of = known_features(folded, cut_texts, self._rows)
        counts = np.bincount(text_of, minlength=len(folded))
        starts = (counts.cumsum() - counts)[counts > 0]
        sums = np.zeros((len(folded), len(self.bias)))
        sums[counts > 0] = np.add.reduceat(self.weights.take(row_of, axis=0), starts)
        if self.is_normalised:
            sums /= np.sqrt(counts.clip(1))[:, None]
        return sums + self.bias

    def arrays(self) -> Arrays:
        return {
            "vocabulary": pack_lines(self.vocabulary),
            "weights": self.weights.astype(np.float16),
            "bias": self.bias,
            "is_normalised": np.array(self.is_normalised),
        }

    @classmethod
    def from_arrays(cls, saved: Arrays) -> Self:
        vocabulary, weights = unpack_lines(saved["vocabulary"]), saved["weights"].astype(np.float32)
        return cls(vocabulary, weights, saved["bias"], bool(saved["is_normalised"]))

    def save(self, path: Path) -> None:
        save_arrays(path, self.arrays())

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.from_arrays(load_arrays(path))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.vocabulary)}


@dataclass(frozen=True)
class AmendedModel:
    """A shipped model, plus what a user's labels taught about polarity."""

    base: Model
    amendment: LinearModel

    def predict(self, folded: Sequence[str]) -> Logits:
        logits = self.base.predict(folded)
        return logits._replace(polarity=logits.polarity + self.amendment.predict(folded).polarity)
