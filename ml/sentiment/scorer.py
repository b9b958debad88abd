"""Sends each comment to the model for its language, and turns logits into a verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats, softmax
from ml.sentiment.model import EMOTIONS, POLARITIES, Logits, Model
from ml.text.folding import clip, fold
from ml.text.language import Language, language_of

MAX_CHARACTERS = 200
# Bounds memory, whatever the number of texts.
CHUNK_CHARACTERS = 4_000_000

_CONTRADICTIONS = {
    "negative": {"happy", "neutral"},
    "neutral": set(),
    "positive": {"angry", "fear", "neutral"},
}
_IS_CONTRADICTION = np.array(
    [[emotion in _CONTRADICTIONS[polarity] for emotion in EMOTIONS] for polarity in POLARITIES]
)


class Score(NamedTuple):
    """What a model makes of one text. None is "cannot say"."""

    sentiment: str | None = None
    sentiment_score: float | None = None
    """The probability of positive less that of negative."""
    emotion: str | None = None
    is_question: bool | None = None
    is_spam: bool | None = None
    is_abusive: bool | None = None
    negative_probability: float | None = None
    neutral_probability: float | None = None
    positive_probability: float | None = None


UNREADABLE = Score()
BLANK = Score("neutral", 0.0, "neutral", False, False, False, 0.0, 1.0, 0.0)


def prepare(text: str, length: int = MAX_CHARACTERS) -> str:
    """A text as the models read it: folded, and of a length that bounds the work."""
    return clip(fold(clip(text, 10 * length)), length)


@dataclass(frozen=True)
class Scorer:
    """A Chinese model, with the English one beside it."""

    version: str
    chinese: Model
    english: Model
    lengths: Mapping[Language, int] = field(default_factory=dict)
    """How many characters a language's model reads, where that is more than MAX_CHARACTERS."""

    def score(self, texts: Sequence[str]) -> list[Score]:
        """One score a text, in order. A text's score does not depend on the others."""
        distinct = list(dict.fromkeys(texts))
        scores: dict[str, Score] = {}
        longest = max(self.lengths.values(), default=MAX_CHARACTERS)
        size = CHUNK_CHARACTERS // longest
        for start in range(0, len(distinct), size):
            chunk = distinct[start : start + size]
            folded = [prepare(text, longest) for text in chunk]
            scores.update(zip(chunk, self._score_folded(folded), strict=True))
        return [scores[text] for text in texts]

    def _score_folded(self, folded: list[str]) -> list[Score]:
        by_language: dict[Language, list[str]] = {language: [] for language in Language}
        for text in filter(None, folded):
            by_language[language_of(text)].append(text)
        scores = {"": BLANK}
        models = {Language.CHINESE: self.chinese, Language.ENGLISH: self.english}
        for language, model in models.items():
            if texts := by_language[language]:
                length = self.lengths.get(language, MAX_CHARACTERS)
                logits = model.predict([clip(text, length) for text in texts])
                scores.update(zip(texts, _scores(logits), strict=True))
        return [scores.get(text, UNREADABLE) for text in folded]


def _scores(logits: Logits) -> Iterator[Score]:
    chances = softmax(logits.polarity.astype(np.float64))
    unknown = repeat(None)
    emotions = None if logits.emotion is None else _emotions(logits.emotion, chances)
    flags = [unknown] * 3 if logits.flags is None else (logits.flags > 0).T.tolist()
    return map(
        Score,
        [POLARITIES[number] for number in chances.argmax(axis=1).tolist()],
        ((chances[:, 2] - chances[:, 0]).round(3) + 0.0).tolist(),  # Adding 0 mends -0.0.
        unknown if emotions is None else emotions,
        *flags,
        *chances.round(3).T.tolist(),
    )


def _emotions(logits: Floats, polarity_chances: Floats) -> list[str]:
    """The likeliest emotion that fits the polarity. Being moved to tears is positive and sad."""
    allowed = np.where(_IS_CONTRADICTION[polarity_chances.argmax(axis=1)], -np.inf, logits)
    return [EMOTIONS[number] for number in allowed.argmax(axis=1).tolist()]
