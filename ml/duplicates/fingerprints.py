"""What is kept of a clip: codes to find it by, and small grey frames to confirm a find with."""

import io
from dataclasses import dataclass, fields
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ml.arrays import Floats
from ml.duplicates.features import SIDE, describe
from ml.duplicates.imaging import Box, Bytes, blurred, cropped, grey_of
from ml.duplicates.network import Network
from ml.duplicates.panes import find_panes
from ml.duplicates.places import SHIPPED
from ml.video.keyframes import Keyframes, read_keyframes
from ml.video.limits import LIMITS, Limits, Source
from storage.records import MediaProblem

CODE_BYTES = 32
THUMBNAIL_SIDE = 48
_HASHED_EVERY = 2
# In grey levels. A frame with less detail is a blank, a fade or a plain wall.
_LEAST_DETAIL = 0.8
# A code within this many bits of the one before it adds nothing.
_REPEAT = 16
_FRAMES_AT_ONCE = 64

PLACE = np.dtype([("pane", "u1"), ("turns", "i1"), ("frame", "<u2"), ("window", "<f2", 4)])


@dataclass(frozen=True, eq=False)
class Fingerprint:
    duration_seconds: float
    per_second: float
    # Why it covers only a part of the clip, if it does.
    problem: MediaProblem | None
    # Pane, frame, row, column.
    thumbnails: Bytes
    # For each code: what it describes, and the code of that in a mirror.
    codes: Bytes
    places: NDArray[np.void]
    mirrored_codes: Bytes

    @property
    def shortfall(self) -> str | None:
        """What a user should know of it, to follow the file's name."""
        read = f"only the {self.duration_seconds:.0f} s that could be read are compared."
        if self.problem is MediaProblem.TOO_SLOW:
            return f"takes too long to decode: {read}"
        if self.problem:
            return f"is cut short or damaged: {read}"
        return None if len(self.codes) else "shows only blank frames, so it matches nothing."

    def to_bytes(self) -> bytes:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["problem"] = str(self.problem or "")
        # Changes from frame to frame pack far smaller than the frames.
        values["thumbnails"] = np.diff(self.thumbnails, axis=1, prepend=np.uint8(0))
        file = io.BytesIO()
        np.savez_compressed(file, **values)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        with np.load(io.BytesIO(packed)) as saved:
            values = {name: one if one.ndim else one.item() for name, one in saved.items()}
        values["problem"] = MediaProblem(values["problem"]) if values["problem"] else None
        values["thumbnails"] = values["thumbnails"].cumsum(axis=1, dtype=np.uint8)
        return cls(**values)


def fingerprint(source: Source, limits: Limits = LIMITS) -> Fingerprint:
    return fingerprint_of(keyframes_of(source, limits), _shipped_hasher())


def keyframes_of(source: Source, limits: Limits = LIMITS) -> Keyframes:
    # Blended, two copies' keyframes are alike even where their ticks fall between each other.
    return read_keyframes(
        source, per_second=4, side=160, most=4800, blend=3, is_rough=True, limits=limits
    )


def fingerprint_of(keyframes: Keyframes, hasher: Network) -> Fingerprint:
    pixels = keyframes.pixels
    panes = find_panes(grey_of(_planes(pixels[:: -(-len(pixels) // 24)])))
    thumbnails = np.empty((len(panes), len(pixels), THUMBNAIL_SIDE, THUMBNAIL_SIDE), np.uint8)
    found = []
    for start in range(0, len(pixels), _FRAMES_AT_ONCE):
        planes = _planes(pixels[start : start + _FRAMES_AT_ONCE])
        for number, pane in enumerate(panes):
            small = cropped(planes, pane, THUMBNAIL_SIDE)
            grey = grey_of(small)
            thumbnails[number, start : start + len(grey)] = grey.round()
            frames = np.flatnonzero(has_detail(grey[::_HASHED_EVERY])) * _HASHED_EVERY
            aspect = pane.width * pixels.shape[2] / (pane.height * pixels.shape[1])
            for turns, window in _windows(aspect):
                shown = np.rot90(cropped(small[frames], window, SIDE), turns, axes=(2, 3))
                codes, mirrored, kept = _hash(shown, hasher)
                described = [(number, turns, start + frame, window) for frame in frames[kept]]
                found.append((codes, np.array(described, PLACE), mirrored))
    codes, places, mirrored = (np.concatenate(column) for column in zip(*found, strict=True))
    return Fingerprint(
        keyframes.duration_seconds,
        keyframes.per_second,
        keyframes.problem,
        thumbnails,
        codes,
        places,
        mirrored,
    )


def has_detail(grey: Floats) -> NDArray[np.bool_]:
    # Away from the margins, where a watermark would lend detail to a blank frame.
    middle = cropped(grey, Box.centred(0.8, 0.8), 24)
    return np.std(middle - blurred(middle, 1.5), axis=(1, 2)) > _LEAST_DETAIL


def _windows(aspect: float) -> list[tuple[int, Box]]:
    """Quarter turns and parts that a re-uploader may keep: zooms, and other shapes' middles."""
    windows = [Box.centred(share, share) for share in (1, 0.8, 0.62)]
    for shape in (9 / 16, 1, 16 / 9):
        if not 0.8 < shape / aspect < 1.25:
            windows.append(Box.centred(min(1, shape / aspect), min(1, aspect / shape)))
    # A tall picture may be a wide one that was laid on its side to fill a phone.
    turned = [(turns, Box()) for turns in (-1, 1) if aspect < 0.8]
    return [(0, window) for window in windows] + turned


def _hash(planes: Floats, hasher: Network) -> tuple[Bytes, Bytes, list[int]]:
    """The codes that differ from the one before, upright and mirrored, and their places."""
    codes = hasher.codes(describe(planes))
    kept: list[int] = []
    for at, code in enumerate(codes):
        if not kept or np.bitwise_count(code ^ codes[kept[-1]]).sum() > _REPEAT:
            kept.append(at)
    return codes[kept], hasher.codes(describe(planes[kept, ..., ::-1])), kept


def _planes(pixels: Bytes) -> Floats:
    return np.ascontiguousarray(pixels.transpose(0, 3, 1, 2), np.float32)


@cache
def _shipped_hasher() -> Network:
    return Network.load(SHIPPED)
