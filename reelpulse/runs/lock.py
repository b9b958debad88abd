"""One run at a time in a home. The lock lasts as long as any process that holds its file."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from reelpulse.output import stderr
from storage.settings import Settings


@contextmanager
def run_lock(settings: Settings) -> Iterator[IO[bytes]]:
    with _lock_file(settings) as lock:
        if not _take(lock):
            stderr.print("Waiting for another run to end.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock


def is_run_locked(settings: Settings) -> bool:
    with _lock_file(settings) as lock:
        return not _take(lock)


def _lock_file(settings: Settings) -> IO[bytes]:
    return (settings.folder("run") / "nightly.lock").open("wb")


def _take(lock: IO[bytes]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
