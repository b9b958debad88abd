"""Lays one clip's frames over another's: the crop, stretch, tilt and mirroring between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ml.arrays import Floats
from ml.duplicates.imaging import Box, Bytes, blurred

Matrix = NDArray[np.float64]

GRID = 32
_STEPS = (np.arange(GRID) + 0.5) / GRID
_POINTS = np.stack([np.tile(_STEPS, GRID), _STEPS.repeat(GRID), np.ones(GRID * GRID)])
_MIRROR = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
_CORNERS = np.array([[0.0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1]])
# In grey levels. Fainter detail is not raised to full contrast.
_FAINT = 1.5
# The blur that scaling down and sampling leave, in pixels.
_PIXEL_SPREAD = 0.58
_SHIFTS = np.arange(-7, 8)


@dataclass(frozen=True, eq=False)
class Overlay:
    # From a place in a's picture to the same place in b's. Both run from 0 to 1.
    a_to_b: Matrix

    @classmethod
    def between(cls, a: Box, b: Box, is_mirrored: bool) -> "Overlay":
        flip = _MIRROR if is_mirrored else np.eye(3)
        return cls(_onto(b) @ flip @ np.linalg.inv(_onto(a)))

    @cached_property
    def shared(self) -> Box:
        """The part of a's picture that b shows too."""
        corners = np.sort((np.linalg.inv(self.a_to_b) @ _CORNERS)[:2]).clip(0, 1)
        return Box(*corners[:, 1], *corners[:, 2])

    @cached_property
    def extents(self) -> Matrix:
        """The shared part's width and height, as shares of a's picture and then of b's."""
        of_a = np.array([self.shared.width, self.shared.height])
        return np.stack([of_a, of_a * np.abs(self.a_to_b.diagonal()[:2])])

    @property
    def shows_most(self) -> NDArray[np.bool_]:
        """Whether the shared part is most of a's picture, and whether it is most of b's."""
        return self.extents.prod(axis=1) > 0.55

    @property
    def is_mirrored(self) -> bool:
        return bool(self.a_to_b[0, 0] < 0)

    @property
    def is_plausible(self) -> bool:
        """A copy shows most of the original, or is mostly a part of it; and is about level."""
        (across, lean), (rise, down) = np.abs(self.a_to_b[:2, :2])
        is_level = min(across, down) > 0.15 and lean * rise < 0.06 * across * down
        return bool(is_level and self.shows_most.any() and self.extents.prod(axis=1).min() > 0.15)

    def is_near(self, other: "Overlay") -> bool:
        return bool(np.abs((self.a_to_b - other.a_to_b) @ _CORNERS).max() < 0.03)

    def laid(self, a: Bytes, b: Bytes) -> tuple[Floats, Floats]:
        """The shared part of both clips' frames, on one grid and equally sharp."""
        spreads = (_PIXEL_SPREAD * GRID / (self.extents * a.shape[-1])) ** 2
        blurs = np.sqrt(spreads.max(axis=0) - spreads + 0.01).round(1)
        one, other = (
            blurred(frames, down, across)
            for frames, (across, down) in zip(self._sampled(a, b), blurs, strict=True)
        )
        return one, other

    def shifted(self, a: Bytes, b: Bytes) -> "Overlay | None":
        """Moved to where a pair of frames correlate best, which may be far from here."""
        spectra = np.fft.rfft2(self._levelled(a, b, 1.4)[:, 0], (2 * GRID, 2 * GRID))
        correlations = np.fft.irfft2(spectra[1] * spectra[0].conj())[np.ix_(_SHIFTS, _SHIFTS)]
        down, across = _SHIFTS[list(divmod(int(correlations.argmax()), len(_SHIFTS)))] / GRID
        return self._corrected(np.array([[1, 0, across], [0, 1, down], [0, 0, 1]]))

    def fitted(self, a: Bytes, b: Bytes, blurs: tuple[float, ...]) -> "Overlay | None":
        """Gauss-Newton steps that bring pairs of frames into register, one for each blur."""
        overlay = self._corrected(_correction(*self._levelled(a, b, blurs[0])))
        return overlay.fitted(a, b, blurs[1:]) if overlay and blurs[1:] else overlay

    def _corrected(self, on_grid: Matrix) -> "Overlay | None":
        grid = _onto(self.shared)
        overlay = Overlay(self.a_to_b @ grid @ on_grid @ np.linalg.inv(grid))
        return overlay if overlay.is_plausible else None

    def _levelled(self, a: Bytes, b: Bytes, blur: float) -> Floats:
        return levelled(detail(np.stack(self._sampled(a, b)), blur), blur)

    def _sampled(self, a: Bytes, b: Bytes) -> tuple[Floats, Floats]:
        grid = _onto(self.shared)
        return _bilinear(a, grid), _bilinear(b, self.a_to_b @ grid)


def detail(pictures: Floats, blur: float = 0.7) -> Floats:
    """One band of frequencies: neither the lighting nor the codec's grain."""
    return blurred(pictures, blur) - blurred(pictures, 3 * blur)


def levelled(details: Floats, blur: float = 0.7) -> Floats:
    """At even contrast everywhere, so that a filter changes little and a logo weighs its area."""
    return details / np.sqrt(blurred(details**2, 3 * blur) + _FAINT**2)


def _correction(a: Floats, b: Floats) -> Matrix:
    error = a - b
    # Where one has a logo or a subtitle, they differ however they are laid.
    trust = 1 / (1 + blurred(error**2, 2) / 0.5) ** 2
    down, across = np.gradient((a + b) / 2, 1 / GRID, axis=(1, 2))
    slopes = np.stack([across, down]).reshape(2, 1, len(a), -1)
    jacobian = (slopes * _POINTS[:, None].astype(np.float32)).reshape(6, -1)
    weighted = jacobian * trust.ravel()
    normal = weighted @ jacobian.T
    # Damped, for pictures that fix only some directions, such as stripes.
    step = np.linalg.solve(
        normal + np.eye(6) * (1 + 1e-3 * normal.trace()), weighted @ error.ravel()
    )
    return np.eye(3) + np.vstack([1.3 * step.reshape(2, 3), np.zeros(3)])


def _onto(box: Box) -> Matrix:
    return np.array([[box.width, 0, box.left], [0, box.height, box.top], [0, 0, 1]], np.float64)


def _bilinear(frames: Bytes, grid: Matrix) -> Floats:
    """Samples the same places in every frame."""
    side = frames.shape[-1]
    places = ((grid @ _POINTS)[:2] * side - 0.5).clip(0, side - 1.001).astype(np.float32)
    (across, down), (column, row) = np.modf(places)
    first, flat = (row * side + column).astype(np.intp), frames.reshape(len(frames), -1)
    upper, lower = (
        flat.take(start, axis=1) * (1 - across) + flat.take(start + 1, axis=1) * across
        for start in (first, first + side)
    )
    return (upper * (1 - down) + lower * down).reshape(-1, GRID, GRID)
