"""What the student is taught of each text. Every source teaches only what it knows."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import torch

from ml.sentiment.model import EMOTIONS, FLAGS, POLARITIES
from ml.sentiment.recipe.corpora import Row
from ml.sentiment.recipe.deep.teacher import labelled_flags
from ml.sentiment.scorer import prepare

# Labels are sometimes wrong, so none is taught as certain.
LABEL_DOUBT = 0.06
# Weibo posts are another domain, and a tag from an emote is often wrong.
LEANING_WEIGHT = 0.5

_SIDES = ({"negative", "angry", "fear", "sad", "0"}, {"positive", "happy", "1"})


@dataclass
class Lessons:
    """One row a text. Class shares of all zeros teach nothing; nor does a NaN flag."""

    texts: list[str]
    polarity: torch.Tensor
    leaning: torch.Tensor
    """Negative or positive, for sources that have no neutral class."""
    emotion: torch.Tensor
    flags: torch.Tensor

    @classmethod
    def blank(cls, texts: Sequence[str]) -> Self:
        sizes = (len(POLARITIES), 2, len(EMOTIONS))
        polarity, leaning, emotion = (torch.zeros(len(texts), size) for size in sizes)
        flags = torch.full((len(texts), len(FLAGS)), torch.nan)
        return cls(list(texts), polarity, leaning, emotion, flags)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        tensors = (torch.cat([getattr(part, f.name) for part in parts]) for f in fields(cls)[1:])
        return cls([text for part in parts for text in part.texts], *tensors)


def from_comments(rows: Sequence[Row]) -> Lessons:
    """Polarity, and whichever flags the rows carry."""
    lessons = Lessons.blank([prepare(row["text"]) for row in rows])
    lessons.polarity = _one_of(POLARITIES, rows) * (1 - LABEL_DOUBT) + LABEL_DOUBT / 3
    lessons.flags = student_flags(labelled_flags(rows))
    return lessons


def with_calm(lessons: Lessons) -> Lessons:
    """A neutral comment also counts as calm, which Weibo's posts alone do not teach."""
    is_neutral = lessons.polarity.argmax(dim=1) == POLARITIES.index("neutral")
    lessons.emotion[is_neutral, EMOTIONS.index("neutral")] = LEANING_WEIGHT
    return lessons


def from_leanings(rows: Sequence[Row]) -> Lessons:
    """Emotion or two-class polarity. None is an advert, which keeps Weibo's style innocent."""
    lessons = Lessons.blank([prepare(row["text"]) for row in rows])
    lessons.emotion = _one_of(EMOTIONS, rows)
    sides = [[row["label"] in side for side in _SIDES] for row in rows]
    lessons.leaning = LEANING_WEIGHT * torch.tensor(sides)
    lessons.flags[:, FLAGS.index("spam")] = 0
    return lessons


def from_adverts(rows: Sequence[Row]) -> Lessons:
    lessons = Lessons.blank([prepare(row["text"]) for row in rows])
    lessons.flags[:, FLAGS.index("spam")] = 1
    return lessons


def student_flags(chances: torch.Tensor) -> torch.Tensor:
    """From the labels' question, junk, advert and abuse: junk and adverts are both spam."""
    question, junk, advert, abuse = chances.T
    return torch.stack([question, torch.maximum(junk, advert), abuse], dim=1)


def _one_of(names: Sequence[str], rows: Sequence[Row]) -> torch.Tensor:
    return torch.tensor([[float(row["label"] == name) for name in names] for row in rows])
