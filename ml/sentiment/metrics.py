"""How right a model's scores are."""

from collections.abc import Hashable, Sequence

import numpy as np

from ml.sentiment.model import POLARITIES
from ml.sentiment.scorer import Score

CALIBRATION_BINS = 10


def f1(truth: Sequence[Hashable], guesses: Sequence[Hashable], wanted: Hashable) -> float:
    """The harmonic mean of precision and recall, for one class."""
    hits = sum(true == guess == wanted for true, guess in zip(truth, guesses, strict=True))
    return 2 * hits / (truth.count(wanted) + guesses.count(wanted) or 1)


def macro_f1(truth: Sequence[str], guesses: Sequence[str | None]) -> float:
    """The mean F1 of the classes among the labels. No answer is a wrong answer."""
    return float(np.mean([f1(truth, guesses, label) for label in sorted(set(truth))]))


def accuracy(truth: Sequence[str], guesses: Sequence[str | None]) -> float:
    return sum(true == guess for true, guess in zip(truth, guesses, strict=True)) / len(truth)


def leaning_accuracy(truth: Sequence[str], scores: Sequence[Score]) -> float | None:
    """Of the positive and negative rows, the share whose score has the right sign."""
    signs = {"negative": -1, "positive": 1}
    is_right = [
        signs[label] * (score.sentiment_score or 0) > 0
        for label, score in zip(truth, scores, strict=True)
        if label in signs
    ]
    return sum(is_right) / len(is_right) if is_right else None


def calibration_error(truth: Sequence[str], scores: Sequence[Score]) -> float | None:
    """The mean gap between confidence and accuracy, over equal-width bins of confidence."""
    answers = [
        (getattr(score, f"{score.sentiment}_probability"), score.sentiment == label)
        for label, score in zip(truth, scores, strict=True)
        if score.sentiment
    ]
    if not answers:
        return None
    confidence, is_right = np.array(answers).T
    bins = (confidence * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(answers))


def report(truth: Sequence[str], scores: Sequence[Score]) -> dict[str, float | None]:
    """Every measure of polarity, by name."""
    guesses = [score.sentiment for score in scores]
    return {
        "accuracy": accuracy(truth, guesses),
        "macro_f1": macro_f1(truth, guesses),
        **{
            f"{name}_f1": f1(truth, guesses, name) if name in truth else None for name in POLARITIES
        },
        "leaning_accuracy": leaning_accuracy(truth, scores),
        "calibration_error": calibration_error(truth, scores),
    }
