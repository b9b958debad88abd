"""Finds the stretches of a timeline where danmaku come much faster than around them."""

from typing import NamedTuple

import numpy as np

from ml.arrays import Floats, Integers

MOST_BURSTS = 10
_WIDTHS_SECONDS = (3, 5, 8, 12)
_FLANK_SECONDS = 30
# Viewers greet a video as it starts. A burst must rise above what came before, so it needs a past.
_OPENING_SECONDS = 5
_GAP_SECONDS = 5
_LEAST_LIFT = 1.5
# In standard deviations. Evenly scattered danmaku seldom reach it by chance.
_LEAST_STRENGTH = 3.8


class Burst(NamedTuple):
    start_seconds: int
    end_seconds: int
    """The first second after it."""
    peak_seconds: int
    danmaku_count: int
    lift: float
    """How many times the usual rate."""


def find_bursts(seconds: Integers) -> list[Burst]:
    """The strongest bursts among these moments, strongest first. No two touch."""
    seconds = np.sort(seconds)
    # Only a second that has a danmaku can start a burst, so a long silence costs nothing.
    openings = np.unique(seconds[seconds >= _OPENING_SECONDS])
    if not len(openings):
        return []
    starts = np.tile(openings, len(_WIDTHS_SECONDS))
    ends = starts + np.repeat(_WIDTHS_SECONDS, len(openings))
    counts = _count(seconds, starts, ends)
    expected = _usual_rate(seconds, starts, ends) * (ends - starts)
    lifts = counts / expected
    # Poisson's likelihood ratio, which a few danmaku in a quiet stretch do not fool.
    strengths = np.sqrt(2 * (counts * np.log(lifts) - counts + expected).clip(0))
    strengths[lifts < _LEAST_LIFT] = 0

    bursts: list[Burst] = []
    while len(bursts) < MOST_BURSTS and strengths[best := strengths.argmax()] >= _LEAST_STRENGTH:
        start, end = int(starts[best]), int(ends[best])
        within = np.bincount(seconds[(seconds >= start) & (seconds < end)] - start)
        peak, lift = start + int(within.argmax()), round(float(lifts[best]), 2)
        bursts.append(Burst(start, start + len(within), peak, int(counts[best]), lift))
        strengths[(starts < end + _GAP_SECONDS) & (ends > start - _GAP_SECONDS)] = 0
    return bursts


def _usual_rate(seconds: Integers, starts: Integers, ends: Integers) -> Floats:
    """The highest of three: just before the stretch, on both sides of it, and over the video."""
    length = int(seconds[-1]) + 1
    earlier, later = (starts - _FLANK_SECONDS).clip(0), (ends + _FLANK_SECONDS).clip(max=length)
    before, after = _count(seconds, earlier, starts), _count(seconds, ends, later)
    around = (before + after) / (starts - earlier + (later - ends).clip(0))
    # The crowd at the start would make all the rest look quiet.
    overall = np.count_nonzero(seconds >= length // 10) / (length - length // 10)
    rates: Floats = np.maximum(before / (starts - earlier), around).clip(overall)
    return rates


def _count(seconds: Integers, starts: Integers, ends: Integers) -> Integers:
    return (np.searchsorted(seconds, ends) - np.searchsorted(seconds, starts)).clip(0)
