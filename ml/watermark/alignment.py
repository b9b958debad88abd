"""Finds an original's frames in a copy that may be cut, cropped, mirrored or put between bars."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter
from scipy.optimize import least_squares

from ml.video.bars import without_bars
from ml.video.decoding import Pixels
from ml.watermark.marking import GRID, Floats, detail_of, thumbnail

# Where the original's top, bottom, left and right edges lie, as shares of the copy's frame.
Window = NDArray[np.float64]

_SIDE = 3 * GRID
_WHOLE: Window = np.array([0.0, 1, 0, 1])
# So coarse that a guess which is a little off still finds its frames.
_COARSE = 20
_ZOOMS = (1, 1.15, 1.3)
_LEAST_LIKENESS = 0.3
_FITTED_PAIRS = 6
_FRAMES_AT_ONCE = 512


class Suspect:
    """The RGB frames of a video that may be somebody's copy."""

    def __init__(self, frames: Iterable[Pixels]) -> None:
        self._frames = np.stack([thumbnail(frame, _SIDE) for frame in frames])
        self._guesses = [
            (window, _directions(_seen_through(window, self._frames, _COARSE)))
            for window in _first_windows(self._frames)
        ]

    def aligned_with(self, reference: Pixels) -> Floats | None:
        """For each thumbnail of an original, this video's likest view. None for another video."""
        wanted = _directions(_seen_through(_WHOLE, reference, _COARSE))
        likeness, window = max(
            ((_likeness(wanted @ found.T), window) for window, found in self._guesses),
            key=lambda guess: guess[0],
        )
        if likeness < _LEAST_LIKENESS:
            return None
        # Better pairs give a better window, which gives better pairs.
        for cells in (_COARSE, GRID):
            window = self._fitted(window, reference, cells)
        views = _seen_through(window, self._frames, GRID)
        return np.asarray(views[_cosines(reference, views).argmax(axis=1)])

    def _fitted(self, window: Window, reference: Pixels, cells: int) -> Window:
        wanted = reference if cells == GRID else _seen_through(_WHOLE, reference, cells)
        cosines = _cosines(wanted, _seen_through(window, self._frames, cells))
        best = np.argsort(-cosines.max(axis=1))[:_FITTED_PAIRS]
        originals, copies = detail_of(reference[best]), self._frames[cosines[best].argmax(axis=1)]

        def misfit(shift: Window) -> Floats:
            seen = detail_of(_seen_through(window + shift - 1, copies, GRID))
            return unexplained(seen, originals).ravel()

        # Steps are relative, so the search starts from ones.
        fit = least_squares(misfit, np.ones(4), loss="cauchy", diff_step=1e-3, max_nfev=30)
        fitted: Window = window + fit.x - 1
        return fitted


def unexplained(seen: Floats, originals: Floats) -> Floats:
    """What is left of each picture without its original, at whatever contrast that has in it."""
    rest = seen - originals
    for _ in range(2):
        trusted = originals / energy_near(rest)
        shared = (trusted * seen).sum(axis=(1, 2), keepdims=True)
        contrast = shared / ((trusted * originals).sum(axis=(1, 2), keepdims=True) + 1e-3)
        rest = seen - contrast * originals
    return rest


def energy_near(detail: Floats) -> Floats:
    """The mean square around each cell, and one more for rounding."""
    energy: Floats = uniform_filter(np.square(detail), 5, axes=(1, 2)) + 1
    return energy


def _first_windows(frames: Pixels) -> list[Window]:
    picture = without_bars(np.broadcast_to(frames[..., None], (*frames.shape, 3)))
    # Bars may be the original's own, so the whole frame is tried as well.
    sizes = sorted({(1.0, 1.0), (picture.shape[1] / _SIDE, picture.shape[2] / _SIDE)})
    return [
        0.5 + zoom / 2 * np.array([-height, height, -width * way, width * way])
        for (height, width), zoom, way in product(sizes, _ZOOMS, (1, -1))
    ]


def _seen_through(window: Window, frames: Pixels, cells: int) -> Floats:
    top, bottom, left, right = window
    rows = _blend(top, bottom, frames.shape[1], cells)
    columns = _blend(left, right, frames.shape[2], cells).T
    starts = range(0, len(frames), _FRAMES_AT_ONCE)
    return np.concatenate([rows @ (frames[at : at + _FRAMES_AT_ONCE] @ columns) for at in starts])


def _blend(start: float, end: float, length: int, cells: int) -> Floats:
    """Each cell's share of each pixel, as a thumbnail has it. Past an edge, the edge repeats."""
    step = (end - start) * length / cells
    centres = np.clip(start * length + (np.arange(cells) + 0.5) * step, 0.5, length - 0.5)
    distances = np.abs(np.arange(length) + 0.5 - centres[:, None])
    shares = np.maximum(0, 1 - distances / max(abs(step), 1))
    return np.asarray(shares / shares.sum(axis=1, keepdims=True), np.float32)


def _directions(pictures: Pixels | Floats) -> Floats:
    """Unit vectors in which each part of a picture has one say, however bright a caption is."""
    detail = detail_of(pictures)
    evened = (detail / np.sqrt(energy_near(detail))).reshape(len(pictures), -1)
    return np.asarray(evened / (np.linalg.norm(evened, axis=1, keepdims=True) + 1e-3), np.float32)


def _cosines(wanted: Pixels | Floats, found: Floats) -> Floats:
    return _directions(wanted) @ _directions(found).T


def _likeness(cosines: Floats) -> float:
    """By the best few frames, since a copy may hold only a moment of its original."""
    return float(np.sort(cosines.max(axis=1))[-_FITTED_PAIRS:].mean())
