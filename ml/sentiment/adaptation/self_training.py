"""Guesses a target's classes by teaching a classifier its own surest guesses, in rounds.

`rows` has the source's texts, one for each of `classes`, and then the target's.
"""

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from ml.arrays import Floats, Integers

# What a source text counts for, once the target's texts have labels of their own.
SOURCE_WEIGHT = 0.3
TRUSTED_SHARE = 0.9
CENTRED_ROUNDS = 3
FOLDS = 3


def guess_classes(rows: csr_array, classes: Integers, rounds: int) -> Integers:
    """A target may lean one way because its audience does, or only because its words are new.

    So one attempt takes the leaning as real, and one takes it away. The winner is the one whose
    guesses, taught alone, rank the source best.
    """
    attempts = (_self_train(rows, classes, rounds, centred) for centred in (0, CENTRED_ROUNDS))
    return max(attempts, key=lambda guesses: _reverse_score(rows, classes, guesses))


def taught(
    rows: csr_array, classes: Integers, guesses: Integers, is_taught: np.ndarray
) -> LinearSVC:
    weights = np.concatenate([np.full(len(classes), SOURCE_WEIGHT), is_taught])
    return _classifier().fit(rows, np.concatenate([classes, guesses]), weights)


def _self_train(rows: csr_array, classes: Integers, rounds: int, centred_rounds: int) -> Integers:
    source, target = rows[: len(classes)], rows[len(classes) :]
    first = _classifier().fit(source, classes)
    source_leaning, margins = _margins(first, source).mean(axis=0), _margins(first, target)
    chance = np.random.default_rng(0)
    for round_number in range(rounds):
        if round_number < centred_rounds:
            margins += source_leaning - margins.mean(axis=0)
        guesses = first.classes_[margins.argmax(axis=1)]
        is_trusted = _surest(margins, TRUSTED_SHARE * (round_number + 2) / (rounds + 1))
        # A text is judged by a model that has not seen its guess, so that a mistake can mend.
        folds = chance.integers(FOLDS, size=len(margins))
        for is_judged in folds == np.unique(folds)[:, None]:
            judge = taught(rows, classes, guesses, is_trusted & ~is_judged)
            margins[is_judged] = _margins(judge, target[is_judged])
    return np.asarray(first.classes_[margins.argmax(axis=1)])


def _reverse_score(rows: csr_array, classes: Integers, guesses: Integers) -> float:
    """The mean correlation of a class's margin with being of that class, on the source."""
    seen = np.unique(classes)
    if len(np.unique(guesses)) < len(seen):
        return -1
    margins = _margins(_classifier().fit(rows[len(classes) :], guesses), rows[: len(classes)])
    pairs = zip(margins.T, seen, strict=True)
    return float(np.mean([np.corrcoef(margin, classes == each)[0, 1] for margin, each in pairs]))


def _classifier() -> LinearSVC:
    return LinearSVC(C=0.5, dual=True, tol=0.1, random_state=0)


def _margins(classifier: LinearSVC, rows: csr_array) -> Floats:
    margins: Floats = classifier.decision_function(rows)
    return margins if margins.ndim == 2 else np.stack([-margins, margins], axis=1)


def _surest(margins: Floats, share: float) -> np.ndarray:
    """That share of each guessed class, so that an easy class does not crowd out the others."""
    *_, second, first = np.sort(margins, axis=1).T
    lead, guesses = first - second, margins.argmax(axis=1)
    least = {guess: np.quantile(lead[guesses == guess], 1 - share) for guess in set(guesses)}
    return np.asarray(lead >= [least[guess] for guess in guesses])
