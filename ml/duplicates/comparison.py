"""Decides whether two clips share footage, and where."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml.duplicates import alignment, evidence
from ml.duplicates.evidence import Footage
from ml.duplicates.fingerprints import Fingerprint, has_detail
from ml.duplicates.geometry import Overlay
from ml.duplicates.guesses import registered_guesses
from ml.duplicates.imaging import Bytes, Indices

THRESHOLD = 0.6
# A run under this similarity is no part of a match.
_DOUBTFUL = 0.55
_SHORTEST_SECONDS = 2.0
_MOST_OF_A_CLIP = 0.8
# Channels open and close every video alike, for up to about this long.
_LONGEST_INTRO_SECONDS = 20.0
_EDGE_SECONDS = 1.0


class Span(NamedTuple):
    """In seconds from the start of each clip."""

    a_start: float
    a_end: float
    b_start: float
    b_end: float


def swapped(spans: list[Span]) -> list[Span]:
    return sorted(Span(one.b_start, one.b_end, one.a_start, one.a_end) for one in spans)


class Comparison(NamedTuple):
    similarity: float
    spans: list[Span]
    is_mirrored: bool


@dataclass(frozen=True, eq=False)
class _Pane:
    clip: Fingerprint
    number: int
    stride: int = 1

    @property
    def frames(self) -> Bytes:
        return self.clip.thumbnails[self.number, :: self.stride]

    @property
    def per_second(self) -> float:
        return self.clip.per_second / self.stride

    @cached_property
    def is_shown(self) -> NDArray[np.bool_]:
        """False for blank frames, which count neither for a match nor against it."""
        return has_detail(self.frames.astype(np.float32))

    def shown_seconds(self, start: int = 0, end: int | None = None) -> float:
        return int(self.is_shown[start:end].sum()) / self.per_second

    def span(self, frames: Indices) -> tuple[float, float]:
        end = min(int(frames[-1] + 1) / self.per_second, self.clip.duration_seconds)
        return round(int(frames[0]) / self.per_second, 2), round(end, 2)


class _Run(NamedTuple):
    """Frames of a, the frames of b that they are, and how long those have something to show."""

    rows: Indices
    columns: Indices
    seconds: float
    similarity: float


def compare(a: Fingerprint, b: Fingerprint, threshold: float = THRESHOLD) -> Comparison | None:
    """Either order gives the same answer, with the sides of its spans swapped."""
    if not len(a.codes) or not len(b.codes):
        return None
    if (a.duration_seconds, a.codes.tobytes()) > (b.duration_seconds, b.codes.tobytes()):
        found = compare(b, a, threshold)
        return found and found._replace(spans=swapped(found.spans))
    # A very long clip has fewer keyframes a second, and an alignment cannot skip that many.
    stride = max(1, round(a.per_second / b.per_second))
    best, best_weight = None, 0.0
    for guess in registered_guesses(a, b):
        shorter, longer = _Pane(a, guess.panes[0], stride), _Pane(b, guess.panes[1])
        runs = _runs(shorter, longer, guess.overlay)
        runs = [run for run in runs if run.similarity >= min(threshold, _DOUBTFUL)]
        weight = sum(run.seconds * run.similarity for run in runs)
        if weight > best_weight:
            is_mirrored = bool(guess.overlay.a_to_b[0, 0] < 0)
            best, best_weight = _verdict(shorter, longer, runs, is_mirrored), weight
        if weight > 0.7 * shorter.shown_seconds():
            break
    return best if best and best.similarity >= threshold else None


def _runs(a: _Pane, b: _Pane, overlay: Overlay) -> list[_Run]:
    paths = alignment.runs(_gains(a, b, *_laid(a, b, overlay)))
    if (first := next(paths, None)) is None:
        return []
    # One pair of frames made the overlay. In a pan, a shift in time passes for one in space.
    rows, columns = (frames[:: -(-len(frames) // 5)] for frames in first)
    overlay = overlay.fitted(a.frames[rows], b.frames[columns], (1.4, 0.8, 0.8)) or overlay
    one, other = _laid(a, b, overlay)
    whole_seconds = min(a.shown_seconds(), b.shown_seconds())
    shows_a_frame = any(overlay.shows_most & [a.number == 0, b.number == 0])
    found = []
    for rows, columns in alignment.runs(_gains(a, b, one, other)):
        seconds = min(
            a.shown_seconds(rows[0], rows[-1] + 1), b.shown_seconds(columns[0], columns[-1] + 1)
        )
        if seconds >= min(_SHORTEST_SECONDS, _MOST_OF_A_CLIP * a.clip.duration_seconds):
            shown = a.is_shown[rows]
            here = Footage(one.frames[rows[shown]])
            there = other.at(evidence.between_frames(one, other, rows[shown], columns[shown]))
            is_whole = shows_a_frame and seconds >= _MOST_OF_A_CLIP * whole_seconds
            found.append(_Run(rows, columns, seconds, _similarity(here, there, is_whole)))
    return found


def _laid(a: _Pane, b: _Pane, overlay: Overlay) -> tuple[Footage, Footage]:
    one, other = overlay.laid(a.frames, b.frames)
    return Footage(one), Footage(other)


def _gains(a: _Pane, b: _Pane, one: Footage, other: Footage) -> NDArray[np.float32]:
    gains = evidence.gains(one, other)
    gains[np.ix_(~a.is_shown, ~b.is_shown)] = -0.01
    return gains


def _similarity(a: Footage, b: Footage, is_whole: bool) -> float:
    likeness = max(evidence.likeness(a, b), 0)
    # Stillness shows a copy only if it is all there is. Otherwise it is a title card or a set.
    motion = evidence.motion(a, b, if_still=likeness**3 if is_whole else 0)
    return float(max(motion, 0) ** 0.7 * likeness**0.3)


def _verdict(a: _Pane, b: _Pane, runs: list[_Run], is_mirrored: bool) -> Comparison | None:
    doubt_seconds = 0.0
    if sum(run.seconds for run in runs) < _MOST_OF_A_CLIP * min(
        a.shown_seconds(), b.shown_seconds()
    ):
        runs = [run for run in runs if not _is_branding(a, b, run)]
        # Any two long clips offer many short stretches, and some agree by chance.
        doubt_seconds = 0.8
    if not runs:
        return None
    seconds = doubt_seconds + sum(run.seconds for run in runs)
    similarity = sum(run.seconds * run.similarity for run in runs) / seconds
    spans = sorted(Span(*a.span(run.rows), *b.span(run.columns)) for run in runs)
    return Comparison(round(similarity, 3), spans, is_mirrored)


def _is_branding(a: _Pane, b: _Pane, run: _Run) -> bool:
    """Whether both clips open with the run, or both close with it."""
    before = max(a.shown_seconds(0, run.rows[0]), b.shown_seconds(0, run.columns[0]))
    after = max(a.shown_seconds(run.rows[-1] + 1), b.shown_seconds(run.columns[-1] + 1))
    return run.seconds <= _LONGEST_INTRO_SECONDS and min(before, after) <= _EDGE_SECONDS
