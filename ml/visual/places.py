"""The versions of what is derived from pictures, and where the home keeps it."""

import hashlib
from functools import cache
from pathlib import Path

from ml.visual.encoder import shape
from storage.settings import Settings

# Raise the number when frames are chosen or measured differently, or stored in another form.
SIGHTING_VERSION = f"{shape.VERSION}.1"
_FOLDER = ("derived", "visual")


@cache
def model_version() -> str:
    """Changes with the package's code or data. New scores then come from stored sightings."""
    digest = hashlib.sha256()
    package = Path(__file__).parent
    for path in sorted(package.rglob("*")):
        if path.suffix in {".py", ".toml", ".npz"}:
            digest.update(path.read_bytes())
    return f"{SIGHTING_VERSION}-{digest.hexdigest()[:10]}"


def sightings_folder(settings: Settings) -> Path:
    return settings.folder(*_FOLDER, SIGHTING_VERSION)


def reactions_file(settings: Settings) -> Path:
    return settings.home.joinpath(*_FOLDER, "reactions.npz")
