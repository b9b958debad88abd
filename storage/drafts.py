"""Writes a file whole or not at all, so that no reader and no crash ever meets half of it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def write_private(path: Path, content: bytes) -> None:
    with private_draft(path) as draft:
        draft.write(content)


@contextmanager
def private_draft(path: Path) -> Iterator[IO[bytes]]:
    """Replace a file in one step, with a whole copy that was never readable by others."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            yield draft
            draft.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
