"""Small steps on arrays, and where the shipped ones are."""

from pathlib import Path

import numpy as np

from ml.arrays import Floats

DATA = Path(__file__).with_name("data")


def unit(vectors: Floats) -> Floats:
    """Each vector along the last axis, at length 1."""
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def rounded(score: float) -> float:
    return round(float(score), 4) + 0.0  # Adding 0 mends -0.0.
