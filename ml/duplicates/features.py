"""Four views of a small picture: its colours, its texture, its layout and its edges."""

import numpy as np
from scipy.fft import dct

from ml.arrays import Floats
from ml.duplicates.imaging import Box, Indices, blurred, cropped, grey_of, unit_rows

SIDE = 32
VIEW_SIZES = {"colour": 162, "texture": 256, "layout": 63, "edges": 200}

_COSINES = dct(np.eye(SIDE, dtype=np.float32), axis=0, norm="ortho")[:8]
# Pictures lose contrast in proportion to frequency, and this gives it back.
_FREQUENCIES = np.hypot(*np.indices((8, 8))).ravel()[1:].astype(np.float32)
_NEIGHBOURS = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)]
_DIRECTIONS = np.arange(8) * np.pi / 4
# In grey levels. Smaller differences are the codec's.
_NOISE = 1.0


def describe(planes: Floats) -> Floats:
    """One row for each picture of frame, RGB, row, column: the views, joined."""
    if not len(planes):
        return np.empty((0, sum(VIEW_SIZES.values())), np.float32)
    grey = grey_of(planes)
    return np.hstack([_colour(planes), _texture(grey), _layout(grey), _edges(grey)])


def views_of(features: Floats) -> list[Floats]:
    return np.split(features, np.cumsum(list(VIEW_SIZES.values()))[:-1], axis=1)


def _colour(planes: Floats) -> Floats:
    """An HSV histogram of 18 x 3 x 3 bins."""
    red, green, blue = np.moveaxis(planes[..., ::2, ::2], 1, 0)
    value = np.maximum(np.maximum(red, green), blue)
    saturation = 1 - (np.minimum(np.minimum(red, green), blue) + 1) / (value + 1)
    angle = np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)
    # A grey pixel has no hue but its noise.
    hue = np.floor(angle * (9 / np.pi)).astype(np.intp) % 18 * (saturation > 0.08)
    bins = hue * 9 + (saturation * 3).astype(np.intp) * 3 + (value * (3 / 256)).astype(np.intp)
    return _histograms(bins, VIEW_SIZES["colour"])


def _texture(grey: Floats) -> Floats:
    """A histogram of local binary patterns: 8 neighbours at radius 1."""
    centres = grey[:, 1:-1, 1:-1] + _NOISE
    patterns = np.zeros(centres.shape, np.uint8)
    for row, column in _NEIGHBOURS:
        patterns += patterns
        patterns += grey[:, row : row + SIDE - 2, column : column + SIDE - 2] > centres
    return _histograms(patterns.astype(np.intp), VIEW_SIZES["texture"])


def _layout(grey: Floats) -> Floats:
    """The lowest cosine terms but the mean."""
    terms = (_COSINES @ grey @ _COSINES.T).reshape(len(grey), -1)[:, 1:]
    return unit_rows(terms * np.sqrt(_FREQUENCIES))


def _edges(grey: Floats) -> Floats:
    """How much the picture brightens in each of 8 directions, in each of 5 x 5 soft cells."""
    smooth = blurred(grey, 0.8)
    down = smooth[:, 2:, 1:-1] - smooth[:, :-2, 1:-1]
    across = smooth[:, 1:-1, 2:] - smooth[:, 1:-1, :-2]
    slopes = np.stack([across, down], axis=1).reshape(len(grey), 2, -1)
    # Levelled, so that lettering and logos count for no more than the scene's own edges.
    steepness = np.sqrt((slopes**2).sum(axis=1, keepdims=True))
    slopes /= steepness + steepness.mean(axis=2, keepdims=True) / 2 + _NOISE
    compass = np.stack([np.cos(_DIRECTIONS), np.sin(_DIRECTIONS)], axis=1).astype(np.float32)
    rises = np.maximum(compass @ slopes, 0) ** 2
    cells = cropped(rises.reshape(len(grey), 8, SIDE - 2, SIDE - 2), Box(), 5)
    roots = np.sqrt(cells).reshape(len(grey), -1)
    return unit_rows(roots - roots.mean(axis=1, keepdims=True))


def _histograms(bins: Indices, size: int) -> Floats:
    """Square roots of shares, so that Euclidean distance is Hellinger's."""
    rows = bins.reshape(len(bins), -1) + size * np.arange(len(bins))[:, None]
    counts = np.bincount(rows.ravel(), minlength=size * len(bins)).reshape(-1, size)
    return np.sqrt(counts / rows.shape[1], dtype=np.float32)
