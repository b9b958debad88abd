"""Chooses each phrase's sense, by its commonness and the votes of the other phrases.

This is TagMe's vote with three changes. A direct link votes beside shared in-links. A sense that
is tied to many others divides its vote among them. And the vote is taken again with what the
round before came to believe.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ml.arrays import Floats, Integers
from ml.topics.relatedness import Neighbours, Ties, graph_of

EVIDENCE = ("commonness", "relatedness", "links", "named elsewhere")
ROUNDS = 3
# A vote this small counts for little, so that one chance in-link does not decide.
_FAINT_VOTE = 0.05


class Ambiguity(NamedTuple):
    """A phrase's senses, and how far its vote is to be trusted."""

    entities: Sequence[int]
    commonness: Sequence[float]
    trust: float
    # Only phrases of one text vote on each other.
    text: int = 0


class Choice(NamedTuple):
    entity: int
    commonness: float
    probability: float
    # The mean and the greatest relatedness to the other chosen entities.
    coherence: float
    closest: float


class Ballot:
    """Every sense of every phrase, in one row each."""

    def __init__(
        self, phrases: Sequence[Ambiguity], neighbours: Callable[[int], Neighbours], size: int
    ) -> None:
        entities, shares, trusts, texts = zip(*phrases, strict=True)
        self.entities = list(chain.from_iterable(entities))
        self.commonness = np.fromiter(chain.from_iterable(shares), float)
        lengths = list(map(len, entities))
        self.starts = np.cumsum([0, *lengths[:-1]])
        self._owners = owners = np.arange(len(phrases)).repeat(lengths)
        self._trust, self._texts = np.array(trusts)[owners], np.array(texts)
        graph = graph_of(list(map(neighbours, self.entities)), self._texts[owners], size)
        self._ties = [ties.where(owners[ties.rows] != owners[ties.columns]) for ties in graph]

    def evidence(self, beliefs: Floats) -> Floats:
        """For each kind of `EVIDENCE`, a row with a value for each sense."""
        # The root keeps a say for unlikely senses, which may turn out to support one another.
        voices = self._shares(np.sqrt(beliefs)) * self._trust
        votes = np.array([self._votes(ties, voices) for ties in self._ties])
        most = np.maximum.reduceat(votes, self.starts, axis=1)[:, self._owners]
        return np.concatenate([np.log(self.commonness)[None], votes / (most + _FAINT_VOTE)])

    def choices(self, weights: Mapping[str, float]) -> list[Choice]:
        """One for each phrase, in order."""
        beliefs, coefficients = self.commonness, np.array([weights[name] for name in EVIDENCE])
        for _ in range(ROUNDS):
            beliefs = self._shares(np.exp(coefficients @ self.evidence(beliefs)))
        best = np.lexsort((-beliefs, self._owners))[self.starts]
        entities = np.array(self.entities)[best]
        columns = entities, self.commonness[best], beliefs[best], *self._coherence(best)
        return list(map(Choice._make, zip(*(column.tolist() for column in columns), strict=True)))

    def _shares(self, odds: Floats) -> Floats:
        shares: Floats = odds / np.add.reduceat(odds, self.starts)[self._owners]
        return shares

    def _votes(self, ties: Ties, voices: Floats) -> Floats:
        divided = voices / np.maximum(np.bincount(ties.columns, ties.strengths, len(voices)), 1)
        received = ties.strengths * divided[ties.columns]
        return np.bincount(ties.rows, received, len(voices)).astype(float)

    def _coherence(self, best: Integers) -> tuple[Floats, Floats]:
        is_chosen = np.zeros(len(self.entities), bool)
        is_chosen[best] = True
        related, linked, same = (
            csr_array(
                (strengths, (self._owners[rows], self._owners[columns])), (len(best), len(best))
            )
            for rows, columns, strengths in (
                ties.where(is_chosen[ties.rows] & is_chosen[ties.columns]) for ties in self._ties
            )
        )
        # A direct link counts as being half related.
        closeness = related.maximum(linked / 2)
        other_counts = np.bincount(self._texts)[self._texts] - 1 - same.sum(axis=1)
        return closeness.sum(axis=1) / np.maximum(other_counts, 1), closeness.max(axis=1).toarray()
