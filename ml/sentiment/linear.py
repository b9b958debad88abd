"""Linear models over words and n-grams. They are fitted elsewhere, and run on numpy alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from operator import add
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from ml.sentiment.model import Floats, Logits, Model
from ml.text.words import segmenter

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def features(folded: str) -> list[str]:
    """The distinct words, word pairs, and (outside ASCII) characters and their pairs."""
    words = segmenter().cut(folded)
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
        found = [features(text) for text in folded]
        text_of = np.repeat(np.arange(len(folded)), [len(each) for each in found])
        row_of = np.fromiter(map(self._rows.get, chain.from_iterable(found), repeat(-1)), np.intp)
        text_of, row_of = text_of[row_of >= 0], row_of[row_of >= 0]
        columns = self.weights[row_of].T
        sums = np.stack([np.bincount(text_of, each, len(folded)) for each in columns], axis=1)
        if self.is_normalised:
            sums = sums / np.sqrt(np.bincount(text_of, minlength=len(folded)).clip(1))[:, None]
        return Logits(sums + self.bias)

    def save(self, path: Path, notes: Mapping[str, Any] = MappingProxyType({})) -> None:
        """Write plain arrays: loading them can run no code."""
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                vocabulary=np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8),
                weights=self.weights.astype(np.float16),
                bias=self.bias,
                is_normalised=self.is_normalised,
                **notes,
            )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as saved:
            return cls(
                saved["vocabulary"].tobytes().decode().split("\n"),
                saved["weights"].astype(np.float32),
                saved["bias"],
                bool(saved["is_normalised"]),
            )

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
