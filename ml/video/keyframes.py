"""A clip's keyframes."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ml.video.bars import without_bars
from ml.video.decoding import Clip, Pixels
from ml.video.limits import LIMITS, Limits, Source
from storage.records import MediaProblem


@dataclass(frozen=True)
class Keyframes:
    # Frame, row, column, RGB. Upright, with square pixels and without black bars.
    pixels: Pixels
    per_second: float
    duration_seconds: float
    # Why these cover only a part of the clip, if they do.
    problem: MediaProblem | None = None


def read_keyframes(
    source: Source,
    *,
    per_second: float,
    side: int,
    most: int,
    blend: int = 1,
    is_rough: bool = False,
    limits: Limits = LIMITS,
) -> Keyframes:
    """Frames at even steps of time. In a clip too long for `most` of them, the steps are longer.

    With `blend`, each is the mean of that many frames across its step, like a long exposure.
    """
    with Clip(source, limits) as clip:
        if clip.stated_seconds:
            per_second = min(per_second, most / clip.stated_seconds)
        frames = clip.frames(per_second * blend, side, is_rough=is_rough)
        # The header may give no length, or a wrong one.
        kept, stride = thinned(_blended(frames, blend), most + 1)
    pixels = without_bars(np.stack(kept[:most]))
    return Keyframes(pixels, per_second / stride, clip.decoded_seconds, clip.problem)


def thinned(frames: Iterable[Pixels], most: int) -> tuple[list[Pixels], int]:
    """At most so many, evenly spaced, of however many come; and the step between them."""
    kept: list[Pixels] = []
    stride = 1
    for tick, pixels in enumerate(frames):
        if tick % stride == 0:
            kept.append(pixels)
        if len(kept) > most:
            kept, stride = kept[::2], stride * 2
    return kept, stride


def frames_at_ticks(
    source: Source, ticks: Collection[int], *, per_second: float, side: int
) -> dict[int, Pixels]:
    """Those that decoding reaches."""
    # Only the coarsest grid that holds every tick is scaled, since scaling is half of the work.
    stride = math.gcd(*ticks) or 1
    with Clip(source) as clip:
        frames = clip.frames(per_second / stride, side)
        shown = zip(range(0, max(ticks) + 1, stride), frames, strict=False)
        return {tick: pixels for tick, pixels in shown if tick in ticks}


def _blended(frames: Iterator[Pixels], count: int) -> Iterator[Pixels]:
    while group := list(islice(frames, count)):
        yield np.asarray(np.sum(group, axis=0, dtype=np.uint16) // len(group), np.uint8)
