"""A clip's keyframes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ml.video.bars import without_bars
from ml.video.decoding import Clip, Pixels
from ml.video.limits import LIMITS, Limits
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
    path: Path,
    *,
    per_second: float,
    side: int,
    most: int,
    is_rough: bool = False,
    limits: Limits = LIMITS,
) -> Keyframes:
    """Frames at even steps of time. In a clip too long for `most` of them, the steps are longer."""
    with Clip(path, limits) as clip:
        if clip.stated_seconds:
            per_second = min(per_second, most / clip.stated_seconds)
        kept: list[Pixels] = []
        stride = 1
        for tick, pixels in enumerate(clip.frames(per_second, side, is_rough=is_rough)):
            if tick % stride == 0:
                kept.append(pixels)
            # The header gave no length, or a wrong one.
            if len(kept) > most + 1:
                kept, stride = kept[::2], stride * 2
    pixels = without_bars(np.stack(kept[:most]))
    return Keyframes(pixels, per_second / stride, clip.decoded_seconds, clip.problem)
