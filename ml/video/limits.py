"""How much of a file is read, and the error for one that cannot be."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from storage.errors import ReelpulseError
from storage.records import LARGEST_CLIP_BYTES, MediaProblem

# An open file must be seekable, and stays open.
Source = Path | BinaryIO


@dataclass(frozen=True)
class Limits:
    byte_count: int = LARGEST_CLIP_BYTES
    # A little over 8K.
    pixel_count: int = 40_000_000
    # A JPEG is decoded at a fraction of its size, so a phone's 64 million pixels cost little.
    jpeg_pixel_count: int = 80_000_000
    duration_seconds: float = 2 * 3600
    decoding_seconds: float = 180


LIMITS = Limits()


class UnreadableMediaError(ReelpulseError):
    """`reason` says the cause and the cure without naming the file."""

    def __init__(self, source: Source, problem: MediaProblem, reason: str) -> None:
        super().__init__(f"{source if isinstance(source, Path) else 'The file'} {reason}")
        self.problem = problem
        self.reason = reason


def require_sane_size(source: Source, limits: Limits) -> None:
    # A pipe or a device could block for ever.
    if isinstance(source, Path) and not source.is_file():
        raise UnreadableMediaError(source, MediaProblem.MISSING, "is not a file: check its name.")
    size = source.stat().st_size if isinstance(source, Path) else source.seek(0, os.SEEK_END)
    if not size:
        raise UnreadableMediaError(source, MediaProblem.EMPTY, "is empty: copy it again.")
    if size > limits.byte_count:
        reason = f"is larger than {limits.byte_count >> 20:,} MB: compress it or cut it."
        raise UnreadableMediaError(source, MediaProblem.TOO_LARGE, reason)


def require_sane_picture(source: Source, width: int, height: int, most_pixels: int) -> None:
    if width * height > most_pixels:
        reason = f"is {width} x {height}, over {most_pixels:,} pixels: scale it down."
        raise UnreadableMediaError(source, MediaProblem.TOO_LARGE, reason)
