"""Lays a secret's pattern over frames.

A change to the pattern or the grid would make every copy that has been handed out unreadable.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter, uniform_filter

from ml.video.decoding import Pixels

Floats = NDArray[np.float32]

# The cells a side, whatever the frame's size. An encoder flattens a finer pattern away.
GRID = 40
# In grey levels: on a flat area, gained for each level of texture there, and at most.
_FAINTEST, _GAIN, _STRONGEST = 1.2, 0.15, 3.5


def signs_of(secret: bytes) -> Floats:
    """One fair coin for each cell."""
    coins = hashlib.shake_256(secret).digest(GRID * GRID // 8)
    bits = np.unpackbits(np.frombuffer(coins, np.uint8)).reshape(GRID, GRID)
    return np.where(bits, 1, -1).astype(np.float32)


def thumbnail(frame: Pixels, side: int = GRID) -> Pixels:
    """An RGB frame's brightness, on a square grid."""
    grey = Image.fromarray(frame).convert("L")
    return np.asarray(grey.resize((side, side), Image.Resampling.BILINEAR))


def detail_of(pictures: NDArray[np.uint8] | Floats) -> Floats:
    """Grey pictures without their broad shading."""
    levels = pictures.astype(np.float32)
    detail: Floats = levels - gaussian_filter(levels, 2, axes=(-2, -1))
    return detail


class Marker:
    """Marks every frame alike, so that any stretch of a copy carries the whole pattern."""

    def __init__(self, secret: bytes) -> None:
        # Broad blotches are what the eye would notice first.
        pattern = detail_of(signs_of(secret))
        self._pattern = pattern / pattern.std()

    def mark(self, frame: Pixels) -> Pixels:
        levels = thumbnail(frame).astype(np.float32)
        texture = uniform_filter(np.abs(levels - uniform_filter(levels, 3)), 3)
        strength = np.minimum(_FAINTEST + _GAIN * texture, _STRONGEST)
        height, width = frame.shape[:2]
        cells = Image.fromarray(self._pattern * strength)
        spread = np.asarray(cells.resize((width, height), Image.Resampling.BICUBIC))
        change = np.rint(spread).astype(np.int16)
        marked = np.stack([change] * 3, axis=-1)
        marked += frame
        return marked.clip(0, 255, out=marked).astype(np.uint8)
