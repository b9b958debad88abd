"""The learned part: linear heads over a frame's features, and their fusion with a caption."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ml.arrays import Floats, load_arrays
from ml.visual.arrays import DATA, unit
from ml.visual.bank import PairBank
from ml.visual.craft import Craft

SHIPPED = DATA / "heads.npz"


class Features(NamedTuple):
    """Four blocks, each with a row for each frame."""

    vector: Floats
    texture: Floats
    # The pair bank's sentiment, then its eight emotions.
    affect: Floats
    craft: Floats


def features(
    bank: PairBank, embeddings: Floats, crafts: Sequence[Craft]
) -> tuple[Features, Floats]:
    """The frames' features, and the chance of each pair in each frame."""
    vectors = unit(embeddings[:, 0])
    chances = bank.detect(vectors)
    affect = np.column_stack([chances @ bank.sentiments, bank.emotions(chances)])
    return Features(vectors, embeddings[:, 1], affect, np.array(crafts)), chances


def apply(weights: Floats, *blocks: Floats) -> Floats:
    """A linear model whose last weight is its intercept."""
    outputs: Floats = np.hstack(blocks) @ weights[:-1] + weights[-1]
    return outputs


@dataclass(frozen=True)
class Heads:
    # From -1 to 1.
    valence: Floats
    # From 0 to 1.
    beauty: Floats
    # A column for each of negative, neutral and positive, as a post with this picture would be.
    polarity: Floats
    # From `polarity`'s three outputs and a caption's two leanings, to three logits.
    fusion: Floats

    def save(self, path: Path = SHIPPED) -> None:
        np.savez_compressed(path, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_arrays(path))


@cache
def shipped_heads() -> Heads:
    return Heads.load(SHIPPED)
