"""Temporal alignment: the runs of frames that two clips show in the same order."""

from collections.abc import Iterator

import numpy as np

from ml.duplicates.imaging import Floats, Indices

# What it costs for the other clip to advance by 0, 1, 2 or 3 frames while this one advances by 1.
_STEP_COSTS = np.array([0.2, 0, 0.12, 0.3], np.float32)[:, None]
_LEAST_GAIN = 1.0
_MOST_RUNS = 40


def runs(gains: Floats) -> Iterator[tuple[Indices, Indices]]:
    """The rows and columns of each path whose gains add up, best first. This uses `gains` up."""
    for _ in range(_MOST_RUNS):
        rows, columns, gain = _best_path(gains)
        if gain < _LEAST_GAIN:
            return
        yield rows, columns
        gains[rows] = gains[:, columns[0] : columns[-1] + 1] = -np.inf


def _best_path(gains: Floats) -> tuple[Indices, Indices, float]:
    """Smith and Waterman's local alignment, a row at a time."""
    height, width = gains.shape
    reach = len(_STEP_COSTS) - 1
    totals = np.zeros((height + 1, width + reach), np.float32)
    # For each cell, the totals of the row before that lead to it, by the step that they take.
    origins = np.lib.stride_tricks.sliding_window_view(totals, width, axis=1)[:, ::-1]
    for row in np.flatnonzero(np.isfinite(gains.max(axis=1))):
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
