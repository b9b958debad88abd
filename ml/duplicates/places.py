"""The version of what is derived from clips, and where it is kept. Quick to import."""

import hashlib
from functools import cache
from pathlib import Path

from storage.settings import Settings

SHIPPED = Path(__file__).with_name("models") / "smvh.npz"
# Raise it when the features, the stored form or the matching change: every clip is read again.
_FORMAT = 1
# How far through the longest shared stretch each still is.
MOMENTS = {"early": 0.2, "middle": 0.5, "late": 0.8}
TICKS_A_SECOND = 4


@cache
def version() -> str:
    """Fingerprints can be compared only if this was the same when they were made."""
    return f"{_FORMAT}-{hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:12]}"


def stills_folder(settings: Settings) -> Path:
    """It has a folder for each matched clip, of JPEG files named by their tick."""
    return settings.folder("derived", "duplicates", "stills-v2")


def still_ticks(spans: list[dict[str, float]], side: str) -> dict[str, int]:
    """Where each of a pair's moments is, in its clip "a" or "b"."""
    longest = max(spans, key=lambda span: span["a_end"] - span["a_start"])
    start, end = longest[f"{side}_start"], longest[f"{side}_end"]
    return {
        moment: int((start + share * (end - start)) * TICKS_A_SECOND)
        for moment, share in MOMENTS.items()
    }


def still_path(settings: Settings, digest: str, tick: int) -> Path:
    """The file is empty if that frame could not be decoded."""
    return stills_folder(settings) / digest / f"{tick}.jpg"
