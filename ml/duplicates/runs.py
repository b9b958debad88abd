"""Finds the runs of frames that two panes share, under one overlay, and weighs each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml.duplicates import alignment, evidence
from ml.duplicates.evidence import Footage
from ml.duplicates.fingerprints import Fingerprint, has_detail
from ml.duplicates.geometry import Overlay
from ml.duplicates.imaging import Bytes, Indices

_SHORTEST_SECONDS = 2.0
_MOST = 0.8
_PROMISING_FRAMES = 5
# Two takes on one set agree now and then by chance, so a piece of such a run must be this good.
_BEYOND_CHANCE = 0.8


@dataclass(frozen=True, eq=False)
class Pane:
    """Of a clip. Number 0 is its whole frame."""

    clip: Fingerprint
    number: int
    turns: int
    start: int = 0
    end: int | None = None
    stride: int = 1

    @cached_property
    def frames(self) -> Bytes:
        frames = self.clip.thumbnails[self.number, self.start : self.end : self.stride]
        return np.ascontiguousarray(np.rot90(frames, self.turns, axes=(1, 2)))

    @property
    def per_second(self) -> float:
        return self.clip.per_second / self.stride

    @cached_property
    def is_shown(self) -> NDArray[np.bool_]:
        """False for blank frames, which count neither for a match nor against it."""
        return has_detail(self.frames.astype(np.float32))

    def shown_seconds(self, start: int = 0, end: int | None = None) -> float:
        return int(self.is_shown[start:end].sum()) / self.per_second

    def around(self, frame: int, reach: int) -> "Pane":
        reach *= self.stride
        return replace(self, start=max(0, frame - reach), end=frame + reach + 1)


class Run(NamedTuple):
    """Frames of a, the frames of b that they are, and how long those have something to show."""

    rows: Indices
    columns: Indices
    seconds: float
    similarity: float


def is_most_of_one(a: Pane, b: Pane, seconds: float) -> bool:
    return seconds >= _MOST * min(a.shown_seconds(), b.shown_seconds())


def shared_runs(a: Pane, b: Pane, overlay: Overlay) -> Iterator[Run]:
    """Pane a is the shorter."""
    first = max(
        islice(_Laid(a, b, overlay).paths(), 3), key=lambda path: len(path[0]), default=None
    )
    if first is None or len(first[0]) < min(_PROMISING_FRAMES, len(a.frames) / 2):
        return
    # One pair of frames made the overlay. In a pan, a shift in time passes for one in space.
    rows, columns = (frames[:: -(-len(frames) // 5)] for frames in first)
    laid = _Laid(
        a, b, overlay.fitted(a.frames[rows], b.frames[columns], (1.4, 0.8, 0.8)) or overlay
    )
    for rows, columns in laid.paths():
        yield from laid.runs(rows, columns)


class _Laid:
    """Two panes, one over the other."""

    def __init__(self, a: Pane, b: Pane, overlay: Overlay) -> None:
        self._a, self._b = a, b
        self._one, self._other = map(Footage, overlay.laid(a.frames, b.frames))
        self._shows_a_frame = any(overlay.shows_most & [a.number == 0, b.number == 0])

    def paths(self) -> Iterator[tuple[Indices, Indices]]:
        gains = evidence.gains(self._one, self._other)
        gains[np.ix_(~self._a.is_shown, ~self._b.is_shown)] = -0.01
        return alignment.paths(gains)

    def runs(self, rows: Indices, columns: Indices, least: float = 0) -> Iterator[Run]:
        """The path as one run, or else the pieces of it in which the same things happen."""
        a, b = self._a, self._b
        seconds = min(
            a.shown_seconds(rows[0], rows[-1] + 1), b.shown_seconds(columns[0], columns[-1] + 1)
        )
        if seconds < min(_SHORTEST_SECONDS, _MOST * a.clip.duration_seconds):
            return
        rows, columns = rows[a.is_shown[rows]], columns[a.is_shown[rows]]
        here = Footage(self._one.frames[rows])
        there = self._other.at(evidence.between_frames(self._one, self._other, rows, columns))
        if not (agrees := ~evidence.contradictions(here, there)).all():
            least = least if agrees.mean() >= _MOST else _BEYOND_CHANCE
            for piece in alignment.stretches(agrees):
                yield from self.runs(rows[piece], columns[piece], least)
            return
        likeness = max(evidence.likeness(here, there), 0)
        # Stillness shows a copy only if it is all there is. Otherwise it is a title card or a set.
        is_all = self._shows_a_frame and is_most_of_one(a, b, seconds)
        motion = max(evidence.motion(here, there, if_still=likeness**3 if is_all else 0), 0)
        similarity = motion**0.7 * likeness**0.3
        if similarity >= least:
            yield Run(rows, columns, seconds, similarity)
