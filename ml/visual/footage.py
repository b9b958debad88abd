"""Reads a picture or a clip, told apart by content, into the frames that are to be scored."""

import math
import struct
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ml.video.bars import without_bars
from ml.video.decoding import Clip, Pixels
from ml.video.keyframes import frames_at_ticks, thinned
from ml.video.limits import LIMITS, Limits, UnreadableMediaError
from ml.video.pictures import FORMATS, read_picture
from ml.visual.craft import DETAIL_SIDE, Craft, measure
from ml.visual.faults import soundness
from ml.visual.motion import FRAMES_PER_SECOND, Motion, Tracker, summarise
from storage.records import MediaProblem

MOST_KEYFRAMES = 8
_SECONDS_A_KEYFRAME = 1.5
# Between this many and twice as many frames are measured for each that is embedded.
_CANDIDATES_A_KEYFRAME = 2
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1")
_PART_NOTES = {
    MediaProblem.TRUNCATED: "is cut short or damaged, so only a part was scored.",
    MediaProblem.TOO_SLOW: "takes too long to decode, so only its start was scored.",
}


class Frame(NamedTuple):
    pixels: Pixels
    craft: Craft
    # A clip's frame stands for a stretch of it, whose motion this is.
    motion: Motion = Motion()
    seconds: float | None = None


class Footage(NamedTuple):
    frames: list[Frame]
    # What was left out, in words that follow the file's name.
    note: str | None = None


def read_footage(path: Path, limits: Limits = LIMITS) -> Footage:
    """Raises `UnreadableMediaError`, which says why."""
    try:
        pixels = read_picture(path, side=DETAIL_SIDE, limits=limits)
    except UnreadableMediaError as refusal:
        if refusal.problem != MediaProblem.UNREADABLE:
            raise
        _refuse_heic(path)
        return _read_clip(path, limits)
    animation = _animation_format(path)
    if animation == "GIF":
        return _read_clip(path, limits)
    note = "is animated, and its first frame was scored." if animation else None
    return Footage([Frame(pixels, measure(pixels))], note)


def _animation_format(path: Path) -> str | None:
    with Image.open(path, formats=FORMATS) as stored:
        try:
            # A phone's JPEG and a scanner's TIFF may hold further frames, but do not play them.
            plays = stored.format not in {"MPO", "TIFF"} and getattr(stored, "is_animated", False)
        except (IndexError, OSError, struct.error):  # A GIF's second frame begins, and breaks off.
            plays = True
        return stored.format if plays else None


def _refuse_heic(path: Path) -> None:
    """FFmpeg would take it for a clip, and show one tile of it."""
    with path.open("rb") as file:
        if file.read(12)[4:] in _HEIC_BRANDS:
            reason = "is a HEIC picture: export it as JPEG."
            raise UnreadableMediaError(path, MediaProblem.UNREADABLE, reason)


def _read_clip(path: Path, limits: Limits) -> Footage:
    """One pass, in bounded memory. Each of up to eight equal stretches gives its soundest frame."""
    tracker = Tracker()
    with _opened(path, limits) as clip:
        tracked = tracker.following(clip.frames(FRAMES_PER_SECOND, DETAIL_SIDE))
        kept, stride = thinned(tracked, 2 * _CANDIDATES_A_KEYFRAME * MOST_KEYFRAMES)
    candidates = without_bars(np.stack(kept))
    wanted_count = math.ceil(clip.decoded_seconds / _SECONDS_A_KEYFRAME)
    count = max(min(wanted_count, MOST_KEYFRAMES, len(kept)), 1)
    frames = []
    for start, end in pairwise(part * len(kept) // count for part in range(count + 1)):
        motion = summarise(tracker.steps[start * stride : end * stride])
        stretch = (
            Frame(pixels, measure(pixels), motion, round(place * stride / FRAMES_PER_SECOND, 2))
            for place, pixels in enumerate(candidates[start:end], start)
        )
        frames.append(max(stretch, key=lambda frame: soundness(frame.craft, Motion())))
    return Footage(frames, _PART_NOTES[clip.problem] if clip.problem else None)


def _opened(path: Path, limits: Limits) -> Clip:
    try:
        return Clip(path, limits)
    except UnreadableMediaError as refusal:
        if refusal.problem != MediaProblem.UNREADABLE:
            raise
        reason = "is not a known kind of picture or video: use JPEG, PNG or MP4."
        raise UnreadableMediaError(path, refusal.problem, reason) from None


def frames_at(path: Path, seconds: list[float], side: int) -> list[Pixels]:
    """A clip's keyframes again, at a size fit to publish."""
    ticks = [round(moment * FRAMES_PER_SECOND) for moment in seconds]
    found = frames_at_ticks(path, ticks, per_second=FRAMES_PER_SECOND, side=side)
    if len(found) < len(ticks):
        reason = "takes too long to decode at full size: cut it."
        raise UnreadableMediaError(path, MediaProblem.TOO_SLOW, reason)
    return [found[tick] for tick in ticks]
