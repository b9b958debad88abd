"""Detects the pairs zero-shot: first the noun, then which of its adjectives fits."""

from functools import cache

import numpy as np

from ml.arrays import Floats, load_arrays
from ml.visual.arrays import DATA, unit
from ml.visual.ontology import EMOTIONS, Pair, nouns, pairs

PROMPTS = DATA / "prompts.npz"
# The usual way to ask such a model, from the low end to the high. The benchmark compares with it.
PLAIN_PROMPTS = {
    "valence": ("an unpleasant, sad photo.", "a pleasant, happy photo."),
    "beauty": ("an ugly photo.", "a beautiful photo."),
    "polarity": ("a negative photo.", "a neutral photo.", "a positive photo."),
}
_TEMPERATURE = 100
# A pair less likely than this is not worth naming.
_LEAST_CHANCE = 0.03
_MOST_NAMED = 5


def prompt(name: str) -> str:
    return f"a photo of {name}."


@cache
def prompt_vectors() -> dict[str, Floats]:
    """The text tower's vector for every prompt, so that the tower itself is never needed."""
    saved = load_arrays(PROMPTS)
    return dict(zip(saved["texts"].tolist(), unit(saved["vectors"].astype("f")), strict=True))


class PairBank:
    def __init__(self) -> None:
        self.pairs = pairs()
        vectors = prompt_vectors()
        self._pair_vectors = np.array([vectors[prompt(pair.name)] for pair in self.pairs])
        self._noun_of, self._adjective_of = (
            np.unique([getattr(pair, part) for pair in self.pairs], return_inverse=True)[1]
            for part in ("noun", "adjective")
        )
        # A noun is its own prompt and, as much again, the average of its pairs.
        described = unit(_summed(self._pair_vectors.T, self._noun_of).T)
        self._noun_vectors = unit(described + [vectors[prompt(noun)] for noun in sorted(nouns())])
        self.sentiments = np.array([pair.sentiment for pair in self.pairs])
        felt = np.array([[name in pair.emotions for name in EMOTIONS] for pair in self.pairs])
        self._emotions = felt / felt.sum(axis=1, keepdims=True).clip(1)

    def detect(self, vectors: Floats) -> Floats:
        """For each of SigLIP's unit vectors, the chance of every pair. A row adds up to 1."""
        noun_odds, pair_odds = (
            np.exp(_TEMPERATURE * np.vecdot(vectors[:, None], prompts).astype(np.float64))
            for prompts in (self._noun_vectors, self._pair_vectors)
        )
        noun_chances = noun_odds / noun_odds.sum(axis=1, keepdims=True)
        per_odd = noun_chances / _summed(pair_odds, self._noun_of)
        chances: Floats = pair_odds * per_odd[:, self._noun_of]
        return chances

    def likeliest(self, chances: Floats) -> list[Pair]:
        """One picture's pairs, a noun once, and never none."""
        by_noun = _summed(chances[None], self._noun_of)[0]
        order = np.argsort(-by_noun)[:_MOST_NAMED]
        named = [order[0], *(noun for noun in order[1:] if by_noun[noun] >= _LEAST_CHANCE)]
        return [self.pairs[np.argmax(chances * (self._noun_of == noun))] for noun in named]

    def emotions(self, chances: Floats) -> Floats:
        """The share of each of Plutchik's emotions. Pairs that stir none make up the rest."""
        shares: Floats = chances @ self._emotions
        return shares

    def concepts(self, chances: Floats) -> Floats:
        """The pairs, then their nouns, then their adjectives: a rare pair borrows from its kin."""
        kin = (_summed(chances, groups) for groups in (self._noun_of, self._adjective_of))
        return np.hstack([chances, *kin])

    def concept_names(self) -> list[str]:
        adjectives = sorted({pair.adjective for pair in self.pairs})
        return [*(pair.name for pair in self.pairs), *sorted(nouns()), *adjectives]


def _summed(rows: Floats, groups: np.ndarray) -> Floats:
    """The columns of each row, added up by group."""
    return np.array([np.bincount(groups, row) for row in rows])
