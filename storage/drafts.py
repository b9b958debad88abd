"""Writes a file whole or not at all, so that no reader and no crash ever meets half of it."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_ENDING = ".reelpulse.part"
_USUAL, _PRIVATE = 0o666, 0o600
_ABANDONED_SECONDS = 24 * 3600


def write_private(path: Path, content: bytes) -> None:
    with private_draft(path) as draft:
        draft.write(content)


@contextmanager
def private_draft(path: Path) -> Iterator[IO[bytes]]:
    """Replace a file in one step, with a whole copy that was never readable by others."""
    with draft_path(path, _PRIVATE) as draft, draft.open("wb") as file:
        yield file


@contextmanager
def draft_path(path: Path, mode: int = _USUAL) -> Iterator[Path]:
    """An empty file, which takes the place of `path` unless the block raises."""
    with new_draft(path, mode) as draft:
        yield draft
        keep_draft(draft, path)


@contextmanager
def new_draft(path: Path, mode: int = _USUAL) -> Iterator[Path]:
    """An empty file beside `path`, which is deleted unless the block keeps it under some name."""
    draft = path.with_name(f".{path.name[:20]}.{secrets.token_hex(8)}{_ENDING}")
    draft.touch(mode, exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def keep_draft(draft: Path, path: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(path)


def discard_abandoned_drafts(folder: Path) -> None:
    """Delete what killed writers left here. It is hidden, and may be as large as a backup."""
    for draft in folder.glob(f".*{_ENDING}"):
        with suppress(FileNotFoundError, PermissionError):  # It was just kept, or is another's.
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
