"""What every sentiment model takes and gives."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from ml.arrays import Floats, Integers

SHIPPED = Path(__file__).parent / "models"

POLARITIES = ("negative", "neutral", "positive")
EMOTIONS = ("angry", "fear", "happy", "neutral", "sad", "surprise")
FLAGS = ("question", "spam", "abuse")


class Logits(NamedTuple):
    """One row a text, with columns in the orders above. A flag is raised above 0."""

    polarity: Floats
    emotion: Floats | None = None
    flags: Floats | None = None


class Model(Protocol):
    """Reads folded texts of one language."""

    def predict(self, folded: Sequence[str]) -> Logits: ...


def class_numbers(labels: Sequence[str]) -> Integers:
    """Polarities as column numbers."""
    return np.array([POLARITIES.index(label) for label in labels], dtype=np.intp)
