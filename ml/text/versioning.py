"""Versions for models that read text."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from ml import arrays
from ml.text import DATA


def model_digest(own_files: Iterable[Path]) -> str:
    """Covers a model's own files, and the code, word lists and dictionaries that cut its texts."""
    digest = hashlib.sha256(f"{version('rjieba')} {version('opencc')}".encode())
    shared = [Path(arrays.__file__), *DATA.glob("*.txt"), *DATA.parent.glob("*.py")]
    for path in (*own_files, *sorted(shared)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
