"""Makes edited copies of a clip, and pairs of clips that only look like copies."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from zlib import crc32

import numpy as np
from PIL import Image

from ml.duplicates.recipe import edits
from ml.video.decoding import Clip, Pixels
from tests.clips import write_clip

RATE = 15
SIDE = 320
LONGEST_SECONDS = 12


@dataclass(frozen=True)
class Recipe:
    steps: tuple[Callable[[np.random.Generator], edits.Edit], ...] = ()
    speeds: tuple[float, ...] = (1,)
    seconds: float = LONGEST_SECONDS
    crf: int = 28


RECIPES = {
    "re-encode": Recipe(crf=38),
    "crop": Recipe((edits.crop,)),
    "mirror": Recipe((edits.mirror,)),
    "logo": Recipe((edits.logo,)),
    "subtitles": Recipe((edits.subtitles,)),
    "blurred frame": Recipe((edits.blurred_frame,)),
    "speed": Recipe(speeds=(0.75, 1.25, 1.5, 2)),
    "3 s excerpt": Recipe(seconds=3),
    "portrait crop": Recipe((edits.portrait_crop,)),
    "titled frame": Recipe((edits.titled_frame,)),
    "quarter turn": Recipe((edits.quarter_turn,)),
    "tilt and filter": Recipe((edits.tilt, edits.recolour)),
    "five at once": Recipe((edits.crop, edits.mirror, edits.recolour, edits.subtitles), (1.2,)),
}


@dataclass(frozen=True)
class Copy:
    path: Path
    # Where it starts in the original, and how fast it runs.
    start_seconds: float
    speed: float


def frames_of(path: Path) -> list[Pixels]:
    with Clip(path) as clip:
        return list(clip.frames(RATE, SIDE))


def copies_of(original: Path, folder: Path, names: Iterable[str] = RECIPES) -> dict[str, Copy]:
    """One for each recipe. A file that is already in the folder is kept."""
    with Clip(original) as clip:
        duration = clip.stated_seconds
    frames, copies = [], {}
    for name in names:
        recipe = RECIPES[name]
        random = np.random.default_rng(crc32(f"{original.stem} {name}".encode()))
        start = int(random.uniform(0, max(0, duration - recipe.seconds)) * RATE)
        # PDQ samples whole seconds. Only the excerpt is to test a start between them.
        start -= start % RATE if recipe.seconds == LONGEST_SECONDS else 0
        path = folder / f"{original.stem} - {name}.mp4"
        copy = copies[name] = Copy(path, start / RATE, float(random.choice(recipe.speeds)))
        if not path.exists():
            frames = frames or frames_of(original)
            places = np.arange(start, min(len(frames), start + recipe.seconds * RATE), copy.speed)
            steps = [edit(random) for edit in recipe.steps]
            edited = [_edited(frames[int(at)], steps, n / RATE) for n, at in enumerate(places)]
            write_clip(path, edited, RATE, crf=recipe.crf)
    return copies


def with_intro(original: Path, intro: list[Pixels], folder: Path) -> Path:
    """The start of a clip, after an intro and at the intro's size."""
    path = folder / f"{original.stem} - after an intro.mp4"
    if not path.exists():
        size = intro[0].shape[1::-1]
        body = (np.asarray(Image.fromarray(one).resize(size)) for one in _opening(original, 6))
        write_clip(path, [*intro, *body], RATE)
    return path


def _opening(path: Path, seconds: int) -> Iterator[Pixels]:
    with Clip(path) as clip:
        yield from islice(clip.frames(RATE, SIDE), seconds * RATE)


def _edited(pixels: Pixels, steps: list[edits.Edit], second: float) -> Pixels:
    frame = Image.fromarray(pixels)
    for step in steps:
        frame = step(frame, second)
    return np.asarray(frame)
