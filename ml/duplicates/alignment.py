"""Temporal alignment: the runs of frames that two clips show in the same order."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_opening

from ml.arrays import Floats
from ml.duplicates.imaging import Indices

# What it costs for the other clip to advance by 0, 1, 2 or 3 frames while this one advances by 1.
_STEP_COSTS = np.array([0.2, 0, 0.12, 0.3], np.float32)[:, None]
_LEAST_GAIN = 1.0
_MOST_PATHS = 40
_MISMATCH = -0.25
_SHORTEST_GAP = 4


def paths(gains: Floats) -> Iterator[tuple[Indices, Indices]]:
    """The rows and columns of each path whose gains add up, best first. This uses `gains` up."""
    for _ in range(_MOST_PATHS):
        rows, columns, gain = _best_path(gains)
        if gain < _LEAST_GAIN:
            return
        # A strong opening and a strong ending can carry a path across what lies between them.
        is_gap = binary_opening(gains[rows, columns] < _MISMATCH, np.ones(_SHORTEST_GAP))
        yield from ((rows[piece], columns[piece]) for piece in stretches(~is_gap))
        gains[rows] = gains[:, columns[0] : columns[-1] + 1] = -np.inf


def stretches(is_kept: NDArray[np.bool_]) -> list[slice]:
    edges = np.flatnonzero(np.diff(is_kept, prepend=False, append=False))
    return [slice(start, end) for start, end in edges.reshape(-1, 2)]


def _best_path(gains: Floats) -> tuple[Indices, Indices, float]:
    """Smith and Waterman's local alignment, a row at a time."""
    height, width = gains.shape
    reach = len(_STEP_COSTS) - 1
    totals = np.zeros((height + 1, width + reach), np.float32)
    # For each cell, the totals of the row before that lead to it, by the step that they take.
    origins = np.lib.stride_tricks.sliding_window_view(totals, width, axis=1)[:, ::-1]
    for row in np.flatnonzero(np.isfinite(gains.max(axis=1))).tolist():
        arriving = np.maximum((origins[row] - _STEP_COSTS).max(axis=0), 0)
        np.maximum(arriving + gains[row], 0, out=totals[row + 1, reach:])
    end, last = divmod(int(totals.argmax()), width + reach)
    columns = [last - reach]
    for row in range(end - 1, 0, -1):
        offers = origins[row, :, columns[-1]] - _STEP_COSTS[:, 0]
        if offers.max() <= 0:
            break
        columns.append(columns[-1] - int(offers.argmax()))
    return np.arange(end - len(columns), end), np.array(columns[::-1]), float(totals[end, last])
