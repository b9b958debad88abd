"""Weighs two clips' frames, once they lie over each other: do they look alike, and move alike?

Looks alone would match two takes in one studio, so what moves has to agree as well.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation, binary_opening, gaussian_filter1d

from ml.arrays import Floats
from ml.duplicates.geometry import GRID, detail, levelled
from ml.duplicates.imaging import Indices, blurred, unit_rows

# Subtitles, logos and captions keep to the margins, so the middle counts for more.
_FROM_MIDDLE = np.abs(np.linspace(-1, 1, GRID, dtype=np.float32))
_WEIGHTS = np.outer(
    *(np.interp(_FROM_MIDDLE, ramp, [1, 0.25]) for ramp in ([0.35, 0.6], [0.6, 0.9]))
)
_WEIGHTS = _WEIGHTS.astype(np.float32)
_SAME_LOOK = 0.4
# In grey levels: the flicker that a codec leaves in a still picture.
_FLICKER = 0.6
# In cells of the grid: the moving area at which motion counts as much as looks.
_SOME_MOTION = 3
_MOMENT_FRAMES = 5
_CONTRARY = 0.4


@dataclass(frozen=True, eq=False)
class Footage:
    """Frames on the common grid."""

    frames: Floats

    @cached_property
    def details(self) -> Floats:
        return detail(self.frames)

    @cached_property
    def changes(self) -> Floats:
        return _changes(self.details)

    @cached_property
    def _levelled(self) -> Floats:
        return (levelled(self.details) * np.sqrt(_WEIGHTS)).reshape(len(self.frames), -1)

    @cached_property
    def looks(self) -> Floats:
        return unit_rows(self._levelled, softening=1)

    @cached_property
    def moves(self) -> Floats:
        """Unit vectors where much moves, and near zero where nothing does."""
        return unit_rows(_changes(self._levelled), softening=1)

    def at(self, places: Floats) -> "Footage":
        """Between frames, a mix of the two."""
        before = places.astype(np.intp)
        after = np.minimum(before + 1, len(self.frames) - 1)
        share = (places - before).astype(np.float32)[:, None, None]
        return Footage(self.frames[before] * (1 - share) + self.frames[after] * share)


def gains(a: Footage, b: Footage) -> Floats:
    """For each pair of frames, what speaks for their being the same moment."""
    found = a.looks @ b.looks.T - _SAME_LOOK
    stirs_a, stirs_b = (np.linalg.norm(footage.moves, axis=1) for footage in (a, b))
    agreement = a.moves @ b.moves.T - np.outer(0.3 * stirs_a, stirs_b)
    return np.where(found > 0, 0.4 * found + agreement, 1.4 * found - 0.1)


def between_frames(a: Footage, b: Footage, rows: Indices, columns: Indices) -> Floats:
    """The columns, each moved towards the neighbour that is more like its row."""
    last = len(b.frames) - 1
    before, here, after = (
        np.einsum("ij,ij->i", a.looks[rows], b.looks[(columns + step).clip(0, last)])
        for step in (-1, 0, 1)
    )
    shift = (after - before) / 2 / np.maximum(2 * here - before - after, 1e-3)
    return (columns + shift.clip(-0.5, 0.5)).clip(0, last)


def likeness(a: Footage, b: Footage) -> float:
    """How alike aligned frames look, from -1 to 1."""
    return float(np.median(np.einsum("ij,ij->i", a.looks, b.looks)))


def motion(a: Footage, b: Footage, if_still: float) -> float:
    """How alike aligned frames move, from -1 to 1. The less moves, the nearer to `if_still`."""
    return float(_motions(a, b, if_still, len(a.frames))[0])


def contradictions(a: Footage, b: Footage) -> NDArray[np.bool_]:
    """For each pair of aligned frames, whether different things happen around that moment."""
    is_contrary = _motions(a, b, 1, _MOMENT_FRAMES) < _CONTRARY
    # One alone may be a flash or a sticker. A cut that both have hides those next to it.
    is_contrary = binary_opening(is_contrary, np.ones(2)).repeat(_MOMENT_FRAMES)
    return binary_dilation(is_contrary, iterations=3)[: len(a.frames)]


def _motions(a: Footage, b: Footage, if_still: float, frame_count: int) -> Floats:
    """One figure for each stretch of that many frames."""
    starts = np.arange(0, len(a.frames), frame_count)
    products = np.stack([a.changes**2, b.changes**2, a.changes * b.changes])
    means = np.add.reduceat(products, starts, axis=1) / frame_count
    energy_a, energy_b, common = blurred(means, 1)
    correlation = common / np.sqrt(energy_a * energy_b + 1e-6)
    moving_a, moving_b = _moving(energy_a), _moving(energy_b)
    in_both = moving_a * moving_b * _WEIGHTS
    # Motion in one alone may be a sticker, so it counts against them only a little.
    in_one = 0.15 * ((moving_a - moving_b) * _WEIGHTS) ** 2
    agreeing = (in_both * correlation).sum(axis=(1, 2)) + _SOME_MOTION * if_still
    return agreeing / ((in_both + in_one).sum(axis=(1, 2)) + _SOME_MOTION)


def _changes(frames: Floats) -> Floats:
    """What sets each frame apart from those around it."""
    return frames - gaussian_filter1d(frames, 2, axis=0, mode="nearest", truncate=2)


def _moving(energy: Floats) -> Floats:
    usual = np.average(energy, axis=(1, 2), weights=_WEIGHTS**2, keepdims=True)
    floor = _FLICKER**2 + 0.25 * usual
    return energy**2 / (energy**2 + floor**2)
