"""What a file must be to become a work."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path

from ml.video.decoding import Clip
from ml.video.limits import Limits, UnreadableMediaError
from storage.errors import ReelpulseError
from storage.records import MediaProblem

MOST_MEGABYTES = 500
MOST_MINUTES = 10
MOST_SIDE = 4096
# Anything smaller could not carry a watermark.
LEAST_SIDE = 96
LEAST_SECONDS = 1

# The time allowed for decoding includes the encoder's, which takes its frames one by one.
LIMITS = Limits(
    pixel_count=MOST_SIDE * MOST_SIDE, duration_seconds=MOST_MINUTES * 60 + 1, decoding_seconds=7200
)


class Fault(StrEnum):
    NOT_A_VIDEO = "not_a_video"
    SOUND_ONLY = "sound_only"
    DAMAGED = "damaged"
    TOO_HEAVY = "too_heavy"
    TOO_LONG = "too_long"
    TOO_SHORT = "too_short"
    WRONG_SIZE = "wrong_size"
    TOO_SLOW = "too_slow"
    UNWORKABLE = "unworkable"


_FAULTS = {
    MediaProblem.AUDIO_ONLY: Fault.SOUND_ONLY,
    MediaProblem.TRUNCATED: Fault.DAMAGED,
    MediaProblem.TOO_LARGE: Fault.TOO_LONG,
    MediaProblem.TOO_SLOW: Fault.TOO_SLOW,
}


class UnfitError(ReelpulseError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(f"This file cannot be a work ({fault}): upload another.")
        self.fault = fault


def fault_of(problem: MediaProblem) -> Fault:
    return _FAULTS.get(problem, Fault.NOT_A_VIDEO)


@contextmanager
def refusing_unreadable() -> Iterator[None]:
    try:
        yield
    except UnreadableMediaError as error:
        raise UnfitError(fault_of(error.problem)) from None


def check(path: Path) -> None:
    """Judge a file by its header and first frame. Transcoding finds out a header that lies."""
    if path.stat().st_size > MOST_MEGABYTES << 20:
        raise UnfitError(Fault.TOO_HEAVY)
    with refusing_unreadable(), Clip(path) as clip:
        if clip.stated_seconds:
            check_length(clip.stated_seconds)
        sides = next(clip.frames(1, 2 * MOST_SIDE)).shape[:2]
    if min(sides) < LEAST_SIDE or max(sides) > MOST_SIDE:
        raise UnfitError(Fault.WRONG_SIZE)


def check_length(seconds: float) -> None:
    if seconds > LIMITS.duration_seconds:
        raise UnfitError(Fault.TOO_LONG)
    if round(seconds, 1) < LEAST_SECONDS:
        raise UnfitError(Fault.TOO_SHORT)
