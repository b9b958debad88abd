"""Crops, scales and blurs stacks of small pictures. Each is two matrix products."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml.arrays import Floats

Bytes = NDArray[np.uint8]
Indices = NDArray[np.intp]

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class Box(NamedTuple):
    """A part of a picture, in shares of its width and height."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    @classmethod
    def centred(cls, width: float, height: float) -> "Box":
        return cls((1 - width) / 2, (1 - height) / 2, (1 + width) / 2, (1 + height) / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


def grey_of(planes: Floats) -> Floats:
    """From frame, RGB, row, column."""
    return np.einsum("ncyx,c->nyx", planes, _LUMA)


def cropped(pictures: Floats, box: Box, side: int) -> Floats:
    """The box of each picture, stretched to a square."""
    height, width = pictures.shape[-2:]
    rows = _scaling(height, box.top, box.bottom, side)
    return _separably(pictures, rows, _scaling(width, box.left, box.right, side))


def blurred(pictures: Floats, sigma: float, sigma_across: float | None = None) -> Floats:
    height, width = pictures.shape[-2:]
    return _separably(pictures, _blurring(height, sigma), _blurring(width, sigma_across or sigma))


def _separably(pictures: Floats, rows: Floats, columns: Floats) -> Floats:
    narrowed = pictures.reshape(-1, pictures.shape[-1]) @ columns.T
    return rows @ narrowed.reshape(*pictures.shape[:-1], len(columns))


def unit_rows(rows: Floats, softening: float = 1e-6) -> Floats:
    """A row much shorter than `softening` stays short."""
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows) + softening**2)
    return rows / lengths[..., None]


@lru_cache(maxsize=256)
def _scaling(size: int, start: float, end: float, side: int) -> Floats:
    step = (end - start) * size / side
    centres = start * size + (np.arange(side) + 0.5) * step
    places = np.arange(size) + 0.5
    weights = np.maximum(0, 1 - np.abs(places - centres[:, None]) / max(step, 1))
    return _averaging(weights)


@lru_cache(maxsize=256)
def _blurring(size: int, sigma: float) -> Floats:
    distances = np.abs(np.arange(size) - np.arange(size)[:, None]) / sigma
    # Cut off, since arithmetic on the tails' denormal numbers is very slow.
    return _averaging(np.exp(-(distances**2) / 2) * (distances < 4))


def _averaging(weights: NDArray[np.float64]) -> Floats:
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
