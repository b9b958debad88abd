"""The sentiment of a picture and its title, seen together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats, softmax
from ml.sentiment import Scorer
from ml.sentiment.model import POLARITIES
from ml.visual.arrays import rounded
from ml.visual.captions import leanings
from ml.visual.heads import apply, shipped_heads


class Fused(NamedTuple):
    sentiment: str
    # The probability of positive less that of negative.
    score: float


def fuse(polarities: Sequence[Floats], titles: Sequence[str], scorer: Scorer) -> list[Fused]:
    """Of each verdict's `polarity` under its title."""
    pictures = np.reshape(polarities, (-1, len(POLARITIES)))
    logits = apply(shipped_heads().fusion, pictures, leanings(titles, scorer))
    return [
        Fused(POLARITIES[chances.argmax()], rounded(chances[2] - chances[0]))
        for chances in softmax(logits)
    ]
