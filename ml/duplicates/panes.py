"""Finds the pictures set inside a frame: on a blurred or titled background, or side by side."""

import numpy as np

from ml.arrays import Floats
from ml.duplicates.imaging import Box

# The share of a line along which it must be an edge.
_EDGE = 0.45
_SMALLEST = 0.22
# How far from the edge its surroundings are read, and the width of an edge, in pixels.
_REACH = 3
_OFF_CENTRE = 0.015
# What a pair of edges gains by being centred.
_CENTRED = 0.15


def find_panes(grey: Floats) -> list[Box]:
    """The whole frame first. A pane too many costs only time, so this errs that way."""
    panes = [Box()]
    if min(grey.shape[1:]) < 8 * _REACH:
        return panes
    rows, columns = _lines(grey), _lines(grey.transpose(0, 2, 1))
    (top, bottom), (left, right) = _between_edges(*rows), _between_edges(*columns)
    if (inner := Box(left, top, right, bottom)) != Box():
        panes.append(inner)
    if _is_halved(*columns):
        panes += [Box(0, top, 0.5, bottom), Box(0.5, top, 1, bottom)]
    elif _is_halved(*rows):
        panes += [Box(left, 0, right, 0.5), Box(left, 0.5, right, 1)]
    return panes


def _lines(grey: Floats) -> tuple[Floats, Floats]:
    """For each row, how far it is an edge with calm above it, and with calm below it."""
    change = np.pad(np.abs(grey[:, 2:] - grey[:, :-2]).mean(axis=0), [(1, 1), (0, 0)], "edge")
    padded = np.pad(change, [(_REACH, _REACH), (0, 0)], constant_values=255)
    above, below = padded[: -2 * _REACH], padded[2 * _REACH :]
    return _stands_out(change, above), _stands_out(change, below)


def _stands_out(change: Floats, surroundings: Floats) -> Floats:
    is_edge = change > 2 * surroundings + 1
    # Among the rows of one edge, the steepest wins.
    return (is_edge * (1 + np.minimum(change, 50) / 500)).mean(axis=1, dtype=np.float32)


def _between_edges(opening: Floats, closing: Floats) -> tuple[float, float]:
    size = len(opening)
    starts, ends = np.arange(size)[:, None], np.arange(size)
    is_centred = np.abs(starts + ends + 1 - size) <= max(1, _OFF_CENTRE * size)
    weaker, both = np.minimum(opening[:, None], closing), opening[:, None] + closing
    scores = (weaker + both) / 3 + _CENTRED * is_centred
    scores *= ends - starts > _SMALLEST * size
    start, end = np.unravel_index(scores.argmax(), scores.shape)
    if scores[start, end] < _EDGE + _CENTRED:
        return 0, 1
    return float(start + 1) / size, float(end) / size


def _is_halved(opening: Floats, closing: Floats) -> bool:
    middle = slice(len(opening) // 2 - 1, len(opening) // 2 + 1)
    return bool(np.minimum(opening, closing)[middle].max() > _EDGE)
