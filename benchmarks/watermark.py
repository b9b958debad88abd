"""Marks real clips as the exchange does, alters the copies as a leak might, and reads them back.

python benchmarks/watermark.py VIDEOS [--split tuning|held-out] [--only ALTERATION]

VIDEOS holds `videos.tsv`. The watermark's constants were chosen on the tuning groups alone.
To save time, each clip is a cached excerpt of 3 seconds, and x264 runs at `veryfast`.
"""

import argparse
import csv
import hashlib
import tempfile
from collections.abc import Callable
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from PIL import Image

from benchmarks.timing import stopwatch
from ml.video.decoding import Pixels
from ml.watermark.marking import Marker
from ml.watermark.reading import least_score, scores
from portal.exchange.transcoding import Footage, encode, read_suspect, write_marked_copy
from reelpulse.output import Format, print_rows
from storage.settings import Settings

SECONDS = 3
LICENSEE_COUNT = 1000
SPLITS = ("tuning", "held-out")

Frames = list[Pixels]


def mirrored_between_bars(frames: Frames) -> Frames:
    bar = len(frames[0]) // 4
    return [np.pad(frame[:, ::-1], ((bar, bar), (0, 0), (0, 0))) for frame in frames]


def cropped(frames: Frames) -> Frames:
    height, width = frames[0].shape[:2]
    return [frame[height // 25 : -height // 16, width // 16 : -width // 25] for frame in frames]


def dimmed_under_a_caption(frames: Frames) -> Frames:
    dimmed = [frame - frame // 5 for frame in frames]
    for frame in dimmed:
        frame[-len(frame) // 5 : -len(frame) // 20] = 255
    return dimmed


class Alteration(NamedTuple):
    """Every copy is also halved in width and height, and encoded again."""

    edit: Callable[[Frames], Frames] = list
    crf: int = 28
    is_marked: bool = True


ALTERATIONS = {
    "halved": Alteration(),
    "unmarked": Alteration(is_marked=False),
    "crf 35": Alteration(crf=35),
    "last second": Alteration(lambda frames: frames[-len(frames) // SECONDS :]),
    "mirror, bars": Alteration(mirrored_between_bars),
    "10% cropped": Alteration(cropped),
    "dimmed, caption": Alteration(dimmed_under_a_caption),
}


class Reading(NamedTuple):
    split: str
    is_named: bool
    wrong_count: int
    score: float
    best_wrong_score: float


def split_of(row: dict[str, str]) -> str:
    return SPLITS[
        hashlib.sha256((row["lookalike_family"] or row["group"]).encode()).digest()[0] % 2
    ]


def write(path: Path, frames: Frames, rate: Fraction, crf: int) -> Path:
    with av.open(str(path), "w", format="mp4") as output:
        encode(output, frames, rate, crf)
    return path


def read(path: Path) -> tuple[Frames, Fraction]:
    with Footage(path) as clip:
        rate = clip.frame_rate
        return list(islice(clip.frames(float(rate), 1920), round(SECONDS * rate))), rate


def excerpt_of(path: Path) -> Path:
    folder = Settings().cache_dir / "watermark-excerpts"
    folder.mkdir(parents=True, exist_ok=True)
    excerpt = folder / f"{hashlib.sha256(path.read_bytes()).hexdigest()}.mp4"
    if not excerpt.exists():
        write(excerpt.with_suffix(".part"), *read(path), crf=12).replace(excerpt)
    return excerpt


def halved(frame: Pixels) -> Pixels:
    return np.asarray(Image.fromarray(frame).reduce(2))


def psnr(frames: Frames, secret: bytes) -> float:
    """Of the mark alone, in decibels."""
    marker = Marker(secret)
    errors = [np.square(marker.mark(frame) - frame.astype(float)).mean() for frame in frames[::15]]
    return float(10 * np.log10(255**2 / np.mean(errors)))


def summary(readings: list[Reading]) -> tuple[object, ...]:
    return (
        f"{sum(reading.is_named for reading in readings)} of {len(readings)}",
        sum(reading.wrong_count for reading in readings),
        round(float(np.median([reading.score for reading in readings])), 1),
        round(min(reading.score for reading in readings), 1),
        round(max(reading.best_wrong_score for reading in readings), 1),
    )


def measure(videos: Path, splits: list[str], names: list[str], scratch: Path) -> None:
    with (videos / "videos.tsv").open(encoding="utf-8") as listing:
        rows = [row for row in csv.DictReader(listing, delimiter="\t") if split_of(row) in splits]
    readings: dict[str, list[Reading]] = {name: [] for name in names}
    qualities, bar, marking_seconds = [], least_score(LICENSEE_COUNT), 0.0
    for row in rows:
        original, copy = excerpt_of(videos / row["file"]), scratch / "copy.mp4"
        secrets = [f"{row['file']} {number}".encode() for number in range(LICENSEE_COUNT)]
        with stopwatch() as marking, copy.open("wb") as target:
            reference = write_marked_copy(original, target, secrets[0])
        marking_seconds += marking.cpu_seconds
        (unmarked, rate), (marked, _) = read(original), read(copy)
        qualities.append(psnr(unmarked, secrets[0]))
        for name in names:
            edit, crf, is_marked = ALTERATIONS[name]
            frames = list(map(halved, edit(marked if is_marked else unmarked)))
            leak = write(scratch / "leak.mp4", frames, rate, crf)
            found = scores(read_suspect(leak), reference, secrets)
            wrong = found[is_marked:]
            wrong_count = sum(score >= bar for score in wrong)
            reading = Reading(split_of(row), found[0] >= bar, wrong_count, found[0], max(wrong))
            readings[name].append(reading)
    table = [
        (name, "+".join(chosen), *summary([one for one in readings[name] if one.split in chosen]))
        for name in names
        for chosen in dict.fromkeys([*((split,) for split in splits), tuple(splits)])
    ]
    columns = ("copy", "groups", "named", "wrongly_named", "median", "least", "best_wrong")
    print_rows(columns, table, Format.TABLE)
    print(f"A score of {bar:.1f} names one of {LICENSEE_COUNT:,} licensees.")
    print(f"PSNR of the mark: median {np.median(qualities):.1f} dB, least {min(qualities):.1f} dB.")
    print(f"Making the copies: {marking_seconds / SECONDS / len(rows):.2f} CPU seconds a second.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--split", choices=SPLITS, action="append")
    parser.add_argument("--only", choices=ALTERATIONS, action="append")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        splits, names = given.split or list(SPLITS), given.only or list(ALTERATIONS)
        measure(given.videos, splits, names, Path(scratch))


if __name__ == "__main__":
    main()
