"""Saves the frames by which the members' site shows two clips side by side."""

import tempfile
from contextlib import suppress
from pathlib import Path

from PIL import Image

from ml.video.keyframes import read_keyframes
from ml.video.limits import UnreadableMediaError


def save_stills(clip: Path, folder: Path) -> None:
    """The folder appears whole. It is empty if the clip cannot be read."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        with suppress(UnreadableMediaError):
            keyframes = read_keyframes(clip, per_second=2, side=400, most=120)
            for seconds, pixels in zip(keyframes.seconds, keyframes.pixels, strict=True):
                Image.fromarray(pixels).save(draft / f"{1000 * seconds:.0f}.jpg")
        draft.rename(folder)
