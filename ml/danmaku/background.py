"""How often characters, and pairs of them, occur in viewers' writing at large."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.arrays import Floats, Integers
from ml.danmaku.grams import BITS, LAST_CHARACTER, Grams


@dataclass(frozen=True)
class Background:
    codes: Integers
    """Characters, then pairs, in order."""
    counts: Integers

    @classmethod
    def of(cls, folded: Sequence[str]) -> Self:
        characters = Grams.characters(folded)
        found = np.concatenate([characters.codes, characters.runs(2).codes])
        codes, counts = np.unique(found, return_counts=True)
        return cls(codes[counts > 1], counts[counts > 1])

    def count(self, codes: Integers) -> Integers:
        distinct, place_of = np.unique(codes, return_inverse=True)  # Sorted, it searches faster.
        places = np.searchsorted(self.codes, distinct).clip(max=len(self.codes) - 1)
        return np.where(self.codes[places] == distinct, self.counts[places], 0)[place_of]

    def share(self, codes: Integers) -> Floats:
        """Each character's or pair's share of its kind. It is never 0."""
        total = self.counts[: np.searchsorted(self.codes, LAST_CHARACTER)].sum()
        shares: Floats = (self.count(codes) + 0.5) / total
        return shares

    def surprise(self, pairs: Integers) -> tuple[Floats, Floats]:
        """In nats, of each pair's second character: on its own, and after the first."""
        alone, first_count = self.share(pairs & LAST_CHARACTER), self.count(pairs >> BITS)
        smoothing = 20 + first_count / 10
        after_first = (self.count(pairs) + smoothing * alone) / (first_count + smoothing)
        return -np.log(alone), -np.log(after_first)
