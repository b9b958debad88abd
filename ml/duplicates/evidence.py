"""Weighs two clips' frames, once they lie over each other: do they look alike, and move alike?

Looks alone would match two takes in one studio, so what moves has to agree as well.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ml.duplicates.geometry import GRID, detail, levelled
from ml.duplicates.imaging import Floats, Indices, blurred, unit_rows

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


@dataclass(frozen=True, eq=False)
class Footage:
    """Frames on the common grid."""

    frames: Floats

    @cached_property
    def details(self) -> Floats:
        return detail(self.frames)

    @cached_property
    def _levelled(self) -> Floats:
        return (levelled(self.details) * np.sqrt(_WEIGHTS)).reshape(len(self.frames), -1)  # type: ignore[no-any-return]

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
    return found * np.float32(0.4) + agreement + np.minimum(found, 0)  # type: ignore[no-any-return]


def between_frames(a: Footage, b: Footage, rows: Indices, columns: Indices) -> Floats:
    """The columns, each moved towards the neighbour that is more like its row."""
    last = len(b.frames) - 1
    before, here, after = (
        np.einsum("ij,ij->i", a.looks[rows], b.looks[(columns + step).clip(0, last)])
        for step in (-1, 0, 1)
    )
    shift = (after - before) / 2 / np.maximum(2 * here - before - after, 1e-3)
    return (columns + shift.clip(-0.5, 0.5)).clip(0, last)  # type: ignore[no-any-return]


def likeness(a: Footage, b: Footage) -> float:
    """How alike aligned frames look, from -1 to 1."""
    return float(np.median(np.einsum("ij,ij->i", a.looks, b.looks)))


def motion(a: Footage, b: Footage, if_still: float) -> float:
    """How alike aligned frames move, from -1 to 1. The less moves, the nearer to `if_still`."""
    change_a, change_b = _changes(a.details), _changes(b.details)
    products = [change_a**2, change_b**2, change_a * change_b]
    energy_a, energy_b, common = blurred(np.stack([one.mean(axis=0) for one in products]), 1)
    correlation = common / np.sqrt(energy_a * energy_b + 1e-6)
    moving_a, moving_b = _moving(energy_a), _moving(energy_b)
    in_both = moving_a * moving_b * _WEIGHTS
    # Motion in one alone may be a sticker, so it counts against them only a little.
    in_one = 0.15 * ((moving_a - moving_b) ** 2 * _WEIGHTS**2).sum()
    agreeing = (in_both * correlation).sum() + _SOME_MOTION * if_still
    return float(agreeing / (in_both.sum() + in_one + _SOME_MOTION))


def _changes(frames: Floats) -> Floats:
    """What sets each frame apart from those around it."""
    return frames - gaussian_filter1d(frames, 2, axis=0, mode="nearest", truncate=2)  # type: ignore[no-any-return]


def _moving(energy: Floats) -> Floats:
    floor = _FLICKER**2 + 0.25 * np.average(energy, weights=_WEIGHTS**2)
    return energy**2 / (energy**2 + floor**2)  # type: ignore[no-any-return]
