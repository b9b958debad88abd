"""The version of everything that ships and bears on a video's topics."""

import hashlib
from functools import cache

from ml.topics import MODELS


@cache
def shipped_version() -> str:
    digest = hashlib.sha256()
    code = MODELS.parent
    for path in sorted([*MODELS.iterdir(), *code.glob("*.py"), *code.glob("*.toml")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
