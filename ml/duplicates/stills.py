"""Saves the frames by which the members' site shows two clips side by side."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from ml.duplicates.places import TICKS_A_SECOND
from ml.video.bars import without_bars
from ml.video.decoding import Pixels
from ml.video.keyframes import frames_at_ticks
from ml.video.limits import UnreadableMediaError
from storage.drafts import write_private

_SIDE = 400


def save_stills(clip: Path, paths: dict[int, Path]) -> None:
    """By tick. A frame that cannot be decoded gets an empty file, so that it is not tried again."""
    frames = _frames_at(clip, set(paths))
    for tick, path in paths.items():
        content = io.BytesIO()
        if tick in frames:
            Image.fromarray(frames[tick]).save(content, "JPEG")
        path.parent.mkdir(exist_ok=True)
        write_private(path, content.getvalue())


def _frames_at(path: Path, ticks: set[int]) -> dict[int, Pixels]:
    found = {}
    with suppress(UnreadableMediaError):
        found = frames_at_ticks(path, ticks, per_second=TICKS_A_SECOND, side=_SIDE)
    if not found:
        return {}
    return dict(zip(found, without_bars(np.stack(list(found.values()))), strict=True))
