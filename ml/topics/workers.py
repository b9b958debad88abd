"""Reads many videos on all cores."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path

import msgspec

from ml.cores import core_count, forked_workers
from ml.topics.candidates import Reading, read, read_apart, with_channel_shares
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker
from ml.topics.videos import Video

# Less than this is read sooner than a worker starts and fills its caches.
CHARACTERS_A_WORKER = 40_000
_MOST_WORKERS = 8
_VIDEOS_A_TURN = 100
_decode = msgspec.msgpack.Decoder(list[Reading]).decode


def read_on_all_cores(folder: Path, videos: Sequence[Video]) -> list[Reading]:
    worth_count = sum(len(video.text) for video in videos) // CHARACTERS_A_WORKER
    if (count := min(worth_count, core_count(_MOST_WORKERS))) < 2:
        return read(Linker(Knowledge(folder)), videos)
    with forked_workers(count) as pool:
        # A channel repeats its tags and credits, which one worker then looks up once.
        order = sorted(range(len(videos)), key=lambda index: videos[index].channel or "")
        turns = (
            [videos[index] for index in order[first : first + _VIDEOS_A_TURN]]
            for first in range(0, len(order), _VIDEOS_A_TURN)
        )
        answers = map(_decode, pool.map(partial(_read_turn, folder), turns))
        readings = dict(zip(order, chain.from_iterable(answers), strict=True))
    return with_channel_shares(videos, [readings[index] for index in range(len(videos))])


def _read_turn(folder: Path, videos: Sequence[Video]) -> bytes:
    """Packed, since pickle is slow with so many small objects."""
    return msgspec.msgpack.encode(read_apart(_own_linker(folder), videos))


@cache
def _own_linker(folder: Path) -> Linker:
    """A database connection must not cross a fork, so each worker opens its own."""
    return Linker(Knowledge(folder))
