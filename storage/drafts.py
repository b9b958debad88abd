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
    with draft_path(path) as draft, draft.open("wb") as file:
        yield file


@contextmanager
def draft_path(path: Path) -> Iterator[Path]:
    """As `private_draft`, for a writer that opens the file by itself. The draft starts empty."""
    descriptor, name = tempfile.mkstemp(
        dir=path.parent, prefix=f".{path.name[:20]}.", suffix=".part"
    )
    try:
        yield Path(name)
        os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        os.close(descriptor)
        Path(name).unlink(missing_ok=True)
