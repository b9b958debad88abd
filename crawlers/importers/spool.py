"""Holds a file's masked records on disk until all of it has been read."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import msgspec

from crawlers.importers.blocks import Chunk

# MongoDB takes documents of up to 16 MB.
_MAX_CHUNK_BYTES = 8 * 2**20


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._sizes: list[int] = []
        # Equal for two files that hold the same records.
        self.digest = hashlib.sha256()
        # The last time at which anything in the file was posted, in Unix seconds.
        self.latest_event = 0.0

    def add(self, chunk: Chunk) -> None:
        columns = {
            name: values
            for name, values in chunk.columns.items()
            if any(value is not None for value in values)
        }
        for name in columns.keys() & {"posted_at", "sent_at", "published_at"}:
            self.latest_event = max(self.latest_event, *filter(None, columns[name]))
        packed = msgspec.msgpack.encode(replace(chunk, columns=columns))
        if len(packed) <= _MAX_CHUNK_BYTES or len(chunk) == 1:
            self._sizes.append(self._file.write(packed))
            self.digest.update(packed)
            return
        for half in (slice(len(chunk) // 2), slice(len(chunk) // 2, None)):
            part = {name: values[half] for name, values in columns.items()}
            self.add(replace(chunk, columns=part))

    def __iter__(self) -> Iterator[Chunk]:
        self._file.seek(0)
        for size in self._sizes:
            yield msgspec.msgpack.decode(self._file.read(size), type=Chunk)
