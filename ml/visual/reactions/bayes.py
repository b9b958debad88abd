"""The Bayes model that links what a picture shows to the words that it draws."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats, softmax
from storage.errors import ReelpulseError

LEAST_PICTURES = 30
LEAST_MENTIONS = 3
_FOLDS = 5
_SMOOTHINGS = (0.1, 0.3, 1.0, 3.0)
# Concepts are not independent, as Bayes assumes here, so their evidence is weighed down.
_WEIGHTS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
# In standard errors. The best of many settings has to clear more than the usual two.
_LEAST_PROOF = 3


class TooLittleDataError(ReelpulseError):
    """No reaction can be predicted, and the message says why."""


class Reaction(NamedTuple):
    word: str
    # Of all the reaction words expected under the picture.
    share: float
    # That share over the word's share under the average picture.
    lift: float


@dataclass(frozen=True)
class ReactionModel:
    words: list[str]
    prior: Floats
    # What each concept adds to each word's log odds, and those odds with no concept at all.
    links: Floats
    baseline: Floats

    def shares(self, concepts: Floats) -> Floats:
        """P(word | picture), a row for each picture."""
        return softmax(self.baseline + concepts @ self.links)

    def predict(self, concepts: Floats, count: int = 5) -> list[Reaction]:
        """The likeliest reactions to one picture."""
        shares = self.shares(concepts[None])[0]
        return [self._reaction(shares, column) for column in np.argsort(-shares)[:count]]

    def reaction(self, concepts: Floats, word: str) -> Reaction:
        return self._reaction(self.shares(concepts[None])[0], self.words.index(word))

    def require_word(self, word: str) -> None:
        if word not in self.words:
            raise ReelpulseError(
                f"{word} is not a reaction that these viewers have: "
                f"try one such as {', '.join(self.words[:10])}."
            )

    def _reaction(self, shares: Floats, column: int | np.integer) -> Reaction:
        share, lift = float(shares[column]), float(shares[column] / self.prior[column])
        return Reaction(self.words[column], round(share, 4), round(lift, 2))


def learn(words: list[str], concepts: Floats, counts: Floats) -> ReactionModel:
    """Fit with the settings that do best on held-out pictures, if those beat the prior alone."""
    is_usable = counts.sum(axis=1) >= LEAST_MENTIONS
    if is_usable.sum() < LEAST_PICTURES:
        raise TooLittleDataError(
            f"Predicting reactions takes {LEAST_PICTURES} pictures with {LEAST_MENTIONS} reaction "
            f"words under each, and there are {is_usable.sum()}: follow more videos."
        )
    concepts, counts = concepts[is_usable], counts[is_usable]
    shares = counts / counts.sum(axis=1, keepdims=True)
    gains = _held_out_gains(words, concepts, shares)
    smoothing, weight = max(gains, key=lambda settings: gains[settings].mean())
    best = gains[smoothing, weight]
    if best.mean() <= _LEAST_PROOF * best.std() / np.sqrt(len(best)) + 1e-6:
        raise TooLittleDataError(
            f"Over {len(best):,} pictures, what a picture shows does not yet tell how viewers "
            "react: follow more videos."
        )
    return _weighed(_fit(words, concepts, shares, smoothing), weight)


def log_likelihoods(shares: Floats, predicted: Floats) -> Floats:
    """For each picture, the mean log probability that its reaction words were given."""
    likelihoods: Floats = (shares * np.log(predicted.clip(1e-12))).sum(axis=1)
    return likelihoods


def _held_out_gains(
    words: list[str], concepts: Floats, shares: Floats
) -> dict[tuple[float, float], Floats]:
    gains: dict[tuple[float, float], Floats] = defaultdict(lambda: np.zeros(len(shares)))
    folds = np.random.default_rng(0).permutation(len(shares)) % _FOLDS
    for fold, smoothing in product(range(_FOLDS), _SMOOTHINGS):
        out = folds == fold
        model = _fit(words, concepts[~out], shares[~out], smoothing)
        evidence = model.baseline + concepts[out] @ model.links
        usual = log_likelihoods(shares[out], model.prior)
        for weight in _WEIGHTS:
            predicted = softmax(np.log(model.prior) + weight * evidence)
            gains[smoothing, weight][out] = log_likelihoods(shares[out], predicted) - usual
    return gains


def _fit(words: list[str], concepts: Floats, shares: Floats, smoothing: float) -> ReactionModel:
    """The evidence alone, ln P(picture | word), with theta = P(concept | word).

    A detector's chance p enters as p ln theta + (1 - p) ln (1 - theta). The published
    ln (p theta + (1 - p)(1 - theta)) is the same at 0 and 1, but between them hardly depends on
    a small theta.
    """
    totals, rates = shares.sum(axis=0), concepts.mean(axis=0)[:, None]
    # Smoothed towards the concept's overall rate, the more so the rarer the two are.
    theta = rates * (concepts.T @ shares + smoothing) / (rates * totals + smoothing)
    theta = theta.clip(1e-9, 1 - 1e-6)
    absent = np.log1p(-theta)
    prior = (totals + 0.1) / (totals + 0.1).sum()
    return ReactionModel(words, prior, np.log(theta) - absent, absent.sum(axis=0))


def _weighed(evidence: ReactionModel, weight: float) -> ReactionModel:
    # What a concept adds to every word alike changes no share.
    links = weight * (evidence.links - (evidence.links @ evidence.prior)[:, None])
    baseline = np.log(evidence.prior) + weight * evidence.baseline
    return ReactionModel(evidence.words, evidence.prior, links, baseline)
