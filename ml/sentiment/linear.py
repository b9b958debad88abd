"""Linear models over words and n-grams. They are fitted elsewhere, and run on numpy alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from operator import add
from pathlib import Path
from typing import Self

import numpy as np

from ml.arrays import Arrays, Floats, load_arrays, pack_lines, save_arrays, unpack_lines
from ml.sentiment.model import Logits, Model
from ml.text.words import segmenter

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def features(folded: str) -> list[str]:
    return features_of(folded, segmenter().cut(folded))


def features_of(folded: str, words: list[str]) -> list[str]:
    """The distinct words, word pairs, and (outside ASCII) characters and their pairs."""
    found = words + list(map(" ".join, zip(["^", *words], [*words, "$"], strict=True)))
    for run in _NOT_ASCII.findall(folded):
        found += run
        found += map(add, run, run[1:])
    return list(dict.fromkeys(found))


@dataclass(frozen=True)
class LinearModel:
    """One row of weights a feature, which a text either has or lacks."""

    vocabulary: Sequence[str]
    weights: Floats
    bias: Floats
    is_normalised: bool
    """Whether a text's features are scaled to a vector of length 1."""

    def predict(self, folded: Sequence[str]) -> Logits:
        return Logits(self.sums(list(map(features, folded))))

    def sums(self, found: Sequence[list[str]]) -> Floats:
        """The outputs for texts that have these features."""
        text_of = np.repeat(np.arange(len(found)), list(map(len, found)))
        row_of = np.fromiter(map(self._rows.get, chain.from_iterable(found), repeat(-1)), np.intp)
        counts = np.bincount(text_of[row_of >= 0], minlength=len(found))
        starts = (counts.cumsum() - counts)[counts > 0]
        sums = np.zeros((len(found), len(self.bias)))
        sums[counts > 0] = np.add.reduceat(self.weights.take(row_of[row_of >= 0], axis=0), starts)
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
