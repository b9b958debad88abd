"""How much of a file is read, and the error for one that cannot be."""

from dataclasses import dataclass
from pathlib import Path

from storage.errors import ReelpulseError
from storage.records import LARGEST_CLIP_BYTES, MediaProblem


@dataclass(frozen=True)
class Limits:
    byte_count: int = LARGEST_CLIP_BYTES
    # A little over 8K.
    pixel_count: int = 40_000_000
    duration_seconds: float = 2 * 3600
    decoding_seconds: float = 180


LIMITS = Limits()


class UnreadableMediaError(ReelpulseError):
    """`reason` says the cause and the cure without naming the file."""

    def __init__(self, path: Path, problem: MediaProblem, reason: str) -> None:
        super().__init__(f"{path} {reason}")
        self.problem = problem
        self.reason = reason


def require_sane_size(path: Path, limits: Limits) -> None:
    # A pipe or a device could block for ever.
    if not path.is_file():
        raise UnreadableMediaError(path, MediaProblem.MISSING, "is not a file: check its name.")
    size = path.stat().st_size
    if not size:
        raise UnreadableMediaError(path, MediaProblem.EMPTY, "is empty: copy it again.")
    if size > limits.byte_count:
        reason = f"is larger than {limits.byte_count >> 20:,} MB: compress it or cut it."
        raise UnreadableMediaError(path, MediaProblem.TOO_LARGE, reason)


def require_sane_picture(path: Path, width: int, height: int, limits: Limits) -> None:
    if width * height > limits.pixel_count:
        reason = f"is {width} x {height}, over {limits.pixel_count:,} pixels: scale it down."
        raise UnreadableMediaError(path, MediaProblem.TOO_LARGE, reason)
