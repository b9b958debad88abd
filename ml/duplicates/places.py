"""The version of what is derived from clips, and where it is kept. Quick to import."""

import hashlib
from functools import cache
from pathlib import Path

from storage.settings import Settings

SHIPPED = Path(__file__).with_name("models") / "smvh.npz"
# Raise it when the features, the stored form or the matching change: every clip is read again.
_FORMAT = 1


@cache
def version() -> str:
    """Fingerprints can be compared only if this was the same when they were made."""
    return f"{_FORMAT}-{hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:12]}"


def stills_folder(settings: Settings) -> Path:
    """It has a folder for each matched clip, of JPEG files named by their millisecond."""
    return settings.folder("derived", "duplicates", "stills-v1")


def still_at(settings: Settings, digest: str, seconds: float) -> Path | None:
    stills = (stills_folder(settings) / digest).glob("*.jpg")
    return min(stills, key=lambda path: abs(int(path.stem) - 1000 * seconds), default=None)
