"""Two domains in one vocabulary, and the pivots that tie them together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.feature_selection import chi2
from sklearn.preprocessing import normalize

from ml.arrays import Floats, Integers
from ml.sentiment.pipelines import vectorizer
from storage.errors import ReelpulseError

MIN_TEXTS = 20
# Of each domain. Callers sample so many, which bounds time and memory.
MAX_TEXTS = 20_000
MAX_PIVOTS = 500
MIN_PIVOTS = 5
# A pivot is in this many texts of each domain, and in this share of them.
MIN_PIVOT_TEXTS = 3
MIN_PIVOT_SHARE = 0.002
# Chi-squared that chance passes one time in 20.
MIN_PIVOT_EVIDENCE = 3.84


class UnadaptableError(ReelpulseError):
    pass


@dataclass(frozen=True)
class Domains:
    """Which features each text has: a labelled source, and an unlabelled target."""

    vocabulary: list[str]
    source: csr_array
    classes: Integers
    target: csr_array

    @classmethod
    def of(cls, source: Sequence[str], classes: Integers, target: Sequence[str]) -> Self:
        """From folded texts."""
        if min(len(source), len(target)) < MIN_TEXTS:
            raise UnadaptableError(
                f"The source has {len(source)} distinct texts and the target {len(target)}: "
                f"each needs {MIN_TEXTS}, and thousands do better."
            )
        if len(set(classes.tolist())) < 2:
            raise UnadaptableError("The source has one class: it needs texts of two or more.")
        words = vectorizer()
        present = csr_array(words.fit_transform([*source, *target]), dtype=np.float32)
        is_repeated = present.sum(axis=0) > 1
        present = present[:, is_repeated]
        vocabulary = words.get_feature_names_out()[is_repeated].tolist()
        return cls(vocabulary, present[: len(source)], classes, present[len(source) :])

    @cached_property
    def both(self) -> csr_array:
        return vstack([self.source, self.target])

    @cached_property
    def rarity(self) -> Floats:
        """Inverse document frequencies, scaled so that a weighted row is about 1 long."""
        counts = self.both.sum(axis=0)
        rarity: Floats = 1 + np.log(self.both.shape[0] / counts)
        return rarity / float(np.sqrt(np.average(rarity**2, weights=counts)))

    @cached_property
    def weighted(self) -> csr_array:
        """Tf-idf rows, the source's first.

        Rarity is applied after the row's length, so any model of them is a plain `LinearModel`.
        """
        return csr_array(normalize(self.both) * self.rarity)

    @cached_property
    def pivots(self) -> Integers:
        """Features that are common in both domains and tell of the class, most telling first."""
        is_word = np.array([any(map(str.isalpha, feature)) for feature in self.vocabulary], bool)
        shared = np.flatnonzero(_is_common(self.source) & _is_common(self.target) & is_word)
        evidence = chi2(self.source[:, shared], self.classes)[0] if len(shared) else np.zeros(0)
        best = np.argsort(-evidence)[: min(MAX_PIVOTS, (evidence > MIN_PIVOT_EVIDENCE).sum())]
        if len(best) < MIN_PIVOTS:
            raise UnadaptableError(
                f"The domains share {len(best)} words that tell of a label, and adapting needs "
                f"{MIN_PIVOTS}: give more texts, in one language."
            )
        return shared[best]

    @cached_property
    def pivot_classes(self) -> Integers:
        """The class whose texts are likeliest to have each pivot."""
        seen, present = np.unique(self.classes), self.source[:, self.pivots]
        rates: Floats = np.stack([present[self.classes == each].mean(axis=0) for each in seen])
        return np.asarray(seen[rates.argmax(axis=0)])


def _is_common(present: csr_array) -> np.ndarray:
    least = max(MIN_PIVOT_TEXTS, MIN_PIVOT_SHARE * present.shape[0])
    return np.asarray(present.sum(axis=0) >= least)
