"""Decides whether two clips share footage, and where."""

from typing import NamedTuple

from ml.duplicates.fingerprints import Fingerprint
from ml.duplicates.guesses import Guess, registered_guesses
from ml.duplicates.imaging import Indices
from ml.duplicates.runs import Pane, Run, is_most_of_one, shared_runs

THRESHOLD = 0.6
# A run under this similarity is no part of a match.
_DOUBTFUL = 0.55
# Two long clips offer many short stretches, and some agree by chance. A match of a part is
# weighed as if this much more had not agreed.
_DOUBT_SECONDS = 0.8
# Channels open and close every video alike, for up to about this long.
_LONGEST_INTRO_SECONDS = 20.0
_EDGE_SECONDS = 1.0
# With this share of the shorter clip explained, no other overlay is tried.
_EXPLAINED = 0.7
_LONG_SECONDS = 90
_NEARBY_FRAMES = 40


class Span(NamedTuple):
    """In seconds from the start of each clip."""

    a_start: float
    a_end: float
    b_start: float
    b_end: float


class Comparison(NamedTuple):
    similarity: float
    spans: list[Span]
    is_mirrored: bool


def swapped(spans: list[Span]) -> list[Span]:
    return sorted(Span(one.b_start, one.b_end, one.a_start, one.a_end) for one in spans)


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
        shorter, longer = Pane(a, *guess.views[0], stride=stride), Pane(b, *guess.views[1])
        if b.duration_seconds > _LONG_SECONDS and not _holds_nearby(shorter, longer, guess):
            continue
        runs = shared_runs(shorter, longer, guess.overlay)
        kept = [run for run in runs if run.similarity >= min(threshold, _DOUBTFUL)]
        weight = sum(run.seconds * run.similarity for run in kept)
        if weight > best_weight:
            best, best_weight = _verdict(shorter, longer, kept, guess.overlay.is_mirrored), weight
        if weight > _EXPLAINED * shorter.shown_seconds():
            break
    return best if best and best.similarity >= threshold else None


def _holds_nearby(a: Pane, b: Pane, guess: Guess) -> bool:
    """Long clips are costly to align, so a guess is first tried around its own frames."""
    near = a.around(guess.frames[0], _NEARBY_FRAMES), b.around(guess.frames[1], 2 * _NEARBY_FRAMES)
    return any(run.similarity >= _DOUBTFUL for run in shared_runs(*near, guess.overlay))


def _verdict(a: Pane, b: Pane, runs: list[Run], is_mirrored: bool) -> Comparison | None:
    is_whole = is_most_of_one(a, b, sum(run.seconds for run in runs))
    if not is_whole and not (runs := [run for run in runs if not _is_branding(a, b, run)]):
        return None
    seconds = sum(run.seconds for run in runs) + (0 if is_whole else _DOUBT_SECONDS)
    similarity = sum(run.seconds * run.similarity for run in runs) / seconds
    spans = sorted(Span(*_times(a, run.rows), *_times(b, run.columns)) for run in runs)
    return Comparison(round(similarity, 3), spans, is_mirrored)


def _is_branding(a: Pane, b: Pane, run: Run) -> bool:
    """Whether both clips open with the run, or both close with it."""
    before = max(a.shown_seconds(0, run.rows[0]), b.shown_seconds(0, run.columns[0]))
    after = max(a.shown_seconds(run.rows[-1] + 1), b.shown_seconds(run.columns[-1] + 1))
    return run.seconds <= _LONGEST_INTRO_SECONDS and min(before, after) <= _EDGE_SECONDS


def _times(pane: Pane, frames: Indices) -> tuple[float, float]:
    start, end = int(frames[0]) / pane.per_second, int(frames[-1] + 1) / pane.per_second
    return round(start, 2), round(min(end, pane.clip.duration_seconds), 2)
