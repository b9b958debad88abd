"""A scorer that can be followed by hand: word valences, negation, degree and contrast."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from ml.sentiment.model import Logits
from ml.text.emotes import attitude
from ml.text.phrases import DEGREES
from ml.text.words import NEGATORS, segmenter

# 不好 is milder than 坏.
NEGATION = -0.8
BEFORE_CONTRAST = 0.3

_CONTRASTS = frozenset({"但", "但是", "可是", "不过", "然而", "可惜", "只是"})
_CLAUSE_ENDS = frozenset(",.!?;~。、")
_MODIFIER_REACH = 3


def weighted_words(folded: str) -> Iterator[tuple[str, float]]:
    """Each word but the modifiers, with the factor that they give it."""
    words = segmenter().cut(folded)
    turn = max((at for at, word in enumerate(words) if word in _CONTRASTS), default=0)
    factor, reach = 1.0, 0
    for at, word in enumerate(words):
        if word in NEGATORS or word in DEGREES:
            modifier = NEGATION if word in NEGATORS else DEGREES[word]
            factor, reach = modifier * (factor if reach else 1), _MODIFIER_REACH
        elif word in _CLAUSE_ENDS:
            reach = 0
        else:
            yield word, (factor if reach else 1) * (BEFORE_CONTRAST if at < turn else 1)
            reach = max(reach - 1, 0)


@dataclass(frozen=True)
class LexiconModel:
    """Adds up the valences of a text's words and the attitudes of its emotes."""

    valences: dict[str, float]
    scale: float = 1.0
    shift: tuple[float, ...] = (0.0, 0.0, 0.0)

    def predict(self, folded: Sequence[str]) -> Logits:
        leaning = np.tanh([self._total(text) for text in folded])
        return Logits(np.outer(leaning, [-1, 0, 1]) * self.scale + self.shift)

    def _total(self, folded: str) -> float:
        return sum(
            self.valences[word] * factor if word in self.valences else attitude(word) or 0
            for word, factor in weighted_words(folded)
        )

    def save(self, path: Path) -> None:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> Self:
        return msgspec.json.decode(path.read_bytes(), type=cls)
