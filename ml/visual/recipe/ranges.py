"""Finds how high each channel of the encoder runs, which its 8-bit products have to know."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ml.visual.encoder.runtime import open_session, squared
from ml.visual.encoder.shape import MERGES, PIXELS
from ml.visual.encoder.tower import Tower
from ml.visual.encoder.weights import published_weights
from ml.visual.footage import read_footage
from storage.settings import Settings


def measure_ranges(settings: Settings, files: Iterable[Path]) -> dict[str, np.ndarray]:
    """Over one frame of each file. Twenty files of different kinds are enough."""
    tower = Tower(published_weights(settings), merges=[0] * len(MERGES))
    session = open_session(tower.measuring_model())
    names = [output.name for output in session.get_outputs()]
    ranges: dict[str, np.ndarray] = {}
    for path in files:
        pixels = squared(read_footage(path).frames[0].pixels)
        for name, values in zip(names, session.run(names, {PIXELS: pixels}), strict=True):
            highest = np.abs(values).max(axis=0).astype(np.float16)
            ranges[name] = np.maximum(ranges.get(name, highest), highest)
    return ranges
