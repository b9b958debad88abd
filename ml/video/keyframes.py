"""A clip's keyframes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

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

    @property
    def seconds(self) -> NDArray[np.float64]:
        return np.arange(len(self.pixels)) / self.per_second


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
        kept: list[Pixels] = []
        stride = 1
        for tick, pixels in enumerate(_blended(frames, blend)):
            if tick % stride == 0:
                kept.append(pixels)
            # The header gave no length, or a wrong one.
            if len(kept) > most + 1:
                kept, stride = kept[::2], stride * 2
    pixels = without_bars(np.stack(kept[:most]))
    return Keyframes(pixels, per_second / stride, clip.decoded_seconds, clip.problem)


def _blended(frames: Iterator[Pixels], count: int) -> Iterator[Pixels]:
    while group := list(islice(frames, count)):
        yield np.asarray(np.sum(group, axis=0, dtype=np.uint16) // len(group), np.uint8)
