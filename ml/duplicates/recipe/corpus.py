"""What the hashers learn from: pictures and training clips' keyframes, each with edited copies."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ml.arrays import Floats
from ml.duplicates.features import SIDE, describe
from ml.duplicates.imaging import Indices
from ml.duplicates.recipe import edits
from ml.video.decoding import Pixels
from ml.video.keyframes import read_keyframes
from ml.video.pictures import read_picture

# Every group with a real copy is left for the test, and so is each lookalike of such a group.
TRAINING_GROUPS = frozenset(
    """
    bee blocks bottles butterfly chrome_advert coffee corridor_walkers cups friday_film
    fruit_conveyor gnome_launching gnome_monitors gnome_switching head_pose mixed_content
    rocket_test tears_of_steel ui_app_bar worker_zone
    """.split()  # noqa: SIM905
)
_COPIES = 7
_CHANCES = {
    edits.tilt: 0.1,
    edits.logo: 0.3,
    edits.subtitles: 0.3,
    edits.recolour: 0.5,
    edits.soften: 0.3,
}


class Examples(NamedTuple):
    features: Floats
    # The picture that each row is a copy of.
    originals: Indices
    # Each copy of a clip is a video of its own.
    videos: Indices


def clips_by_group(data: Path) -> dict[str, list[Path]]:
    """Each group's files, its base first."""
    groups: dict[str, list[Path]] = {}
    with (data / "videos" / "videos.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            groups.setdefault(row["group"], []).append(data / "videos" / row["file"])
    return groups


def training_examples(data: Path) -> Examples:
    random = np.random.default_rng(0)
    features, videos = [], []
    for number, stills in enumerate(_sources(data)):
        for pixels in stills:
            picture = Image.fromarray(pixels)
            copies = [picture, *(_edited(picture, random) for _ in range(_COPIES))]
            small = [copy.resize((SIDE, SIDE), Image.Resampling.BILINEAR) for copy in copies]
            features.append(describe(np.array(small, np.float32).transpose(0, 3, 1, 2)))
            videos.append(number * len(copies) + np.arange(len(copies)))
    originals = np.arange(len(features)).repeat(_COPIES + 1)
    return Examples(np.vstack(features), originals, np.concatenate(videos))


def _sources(data: Path) -> Iterator[list[Pixels]]:
    for path in sorted((data / "images").glob("*/*.jpg")):
        yield [read_picture(path, side=128)]
    for group, (base, *_) in clips_by_group(data).items():
        if group in TRAINING_GROUPS:
            yield list(read_keyframes(base, per_second=0.3, side=128, most=20).pixels)


def _edited(picture: Image.Image, random: np.random.Generator) -> Image.Image:
    picture = edits.crop(random, 0.72, 1)(picture, 0)
    for edit, chance in _CHANCES.items():
        if random.random() < chance:
            picture = edit(random)(picture, 0)
    return picture
