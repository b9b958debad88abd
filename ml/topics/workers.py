"""Reads many videos on all cores."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain
from pathlib import Path

from ml.topics.candidates import Reading, read, read_apart, with_channel_shares
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker
from ml.topics.videos import Video

# Less than this is read sooner than a worker starts and fills its caches.
CHARACTERS_A_WORKER = 40_000
_MOST_WORKERS = 8
_VIDEOS_A_TURN = 100


def read_on_all_cores(folder: Path, videos: Sequence[Video]) -> list[Reading]:
    worth_count = sum(len(video.text) for video in videos) // CHARACTERS_A_WORKER
    if (count := min(worth_count, len(os.sched_getaffinity(0)), _MOST_WORKERS)) < 2:
        return read(Linker(Knowledge(folder)), videos)
    with ProcessPoolExecutor(count, multiprocessing.get_context("fork")) as pool:
        firsts = range(0, len(videos), _VIDEOS_A_TURN)
        turns = (videos[first : first + _VIDEOS_A_TURN] for first in firsts)
        readings = chain.from_iterable(pool.map(partial(_read_turn, folder), turns))
        return with_channel_shares(videos, list(readings))


def _read_turn(folder: Path, videos: Sequence[Video]) -> list[Reading]:
    return read_apart(_own_linker(folder), videos)


@cache
def _own_linker(folder: Path) -> Linker:
    """A database connection must not cross a fork, so each worker opens its own."""
    return Linker(Knowledge(folder))
