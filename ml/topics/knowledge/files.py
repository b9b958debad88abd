"""Opens a dump, packed or not."""

import bz2
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from storage.errors import ReelpulseError

# Wikidata's largest item takes about 5 MB.
MAX_LINE_BYTES = 64 * 2**20


@contextmanager
def unpacked(path: Path) -> Iterator[BufferedIOBase]:
    with path.open("rb") as file:
        signature = file.peek(3)[:3]
        try:
            if signature == b"BZh":
                yield bz2.BZ2File(file)
            else:
                yield gzip.GzipFile(fileobj=file) if signature[:2] == b"\x1f\x8b" else file
        except (EOFError, OSError, zlib.error) as error:
            raise damaged(path, error) from None


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, without the space around them or a byte order mark."""
    with unpacked(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES), b""), 1):
            if len(line) == MAX_LINE_BYTES:
                raise damaged(path, f"line {number} is over {MAX_LINE_BYTES >> 20} MB")
            if line := line.removeprefix(b"\xef\xbb\xbf").strip():
                yield number, line


def damaged(path: Path, cause: object) -> ReelpulseError:
    return ReelpulseError(f"{path} is damaged or cut short ({cause}): get it again, or correct it.")
