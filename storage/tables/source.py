"""Opens a user's file: unpacks gzip, and turns bytes into text."""

import gzip
import io
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO

import charset_normalizer

from storage.errors import ReelpulseError

MEGABYTE = 2**20
# Real tables pack 3 to 30 times; a bomb packs about 1,000 times.
MAX_PACKING_RATIO = 400
ALWAYS_UNPACKED_BYTES = 32 * MEGABYTE
MAX_DOCUMENT_BYTES = 512 * MEGABYTE

# In order of preference: much UTF-8 is also valid GB18030, and the reverse is very rare.
_ENCODINGS = ["utf_8", "utf_16", "gb18030"]
# Pairs of bytes, up to one that is in the middle of no character in any of those encodings.
_WHOLE_CHARACTERS = re.compile(rb'(?:..)*(?=[\x00\n ",])', re.DOTALL)
# What Big5 and Western text become when read as GBK: private characters, or ideographs in words.
_SUSPECT = re.compile(r"[\ue000-\uf8ff]|(?<=[A-Za-z])[\u4e00-\u9fff](?![^\x00-\x7f])")
_GZIP_SIGNATURE = b"\x1f\x8b"


@dataclass
class Source:
    """An open file that can be read more than once."""

    path: Path
    stream: IO[bytes]

    @property
    def suffix(self) -> str:
        """As in ".csv", whether or not the file is packed."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def head(self, size: int) -> bytes:
        self.stream.seek(0)
        return self.stream.read(size)

    def require_document_size(self) -> None:
        """Refuse a file that is too large for a format that is parsed whole."""
        if self.stream.seek(0, io.SEEK_END) > MAX_DOCUMENT_BYTES:
            raise ReelpulseError(
                f"{self.path} is over {MAX_DOCUMENT_BYTES // MEGABYTE} MB, the limit for its "
                "format: split it, or save it as CSV or JSON Lines."
            )

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The text from its start, with its line ends as they are."""
        encoding = self._encoding
        self.stream.seek(0)
        reader = io.TextIOWrapper(self.stream, encoding, newline="")
        try:
            yield reader
        except UnicodeError:
            raise self._undecodable() from None
        finally:
            if not self.stream.closed:
                reader.detach()

    @cached_property
    def opening(self) -> str:
        """The first characters, which tell the format."""
        with self.text() as text:
            return text.read(4096).lstrip()

    @cached_property
    def _encoding(self) -> str:
        self.stream.seek(0)
        blocks = iter(partial(self.stream.read, MEGABYTE // 4), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
        sample += self.stream.read(1024)
        if self.stream.read(1) and (whole := _WHOLE_CHARACTERS.match(sample)):
            sample = whole[0]
        matches = charset_normalizer.from_bytes(
            sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
        )
        fitting = [name for match in matches for name in match.could_be_from_charset]
        encoding = min(fitting, key=_ENCODINGS.index, default=None)
        if not encoding or (encoding == "gb18030" and _is_garbled(sample.decode(encoding))):
            raise self._undecodable()
        return encoding.replace("utf_8", "utf_8_sig")

    def _undecodable(self) -> ReelpulseError:
        return ReelpulseError(
            f"{self.path} is not text in UTF-8, GBK or UTF-16 throughout: save it as UTF-8."
        )


def _is_garbled(text: str) -> bool:
    rare = [mark for mark in _SUSPECT.findall(text) if not mark.encode("gb2312", "ignore")]
    return len(rare) * 8 > len(text) - len(text.encode("ascii", "ignore"))


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Open a file or a pipe, packed with gzip or not."""
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise ReelpulseError(
                f"Cannot read {path} ({error.strerror}): check the path."
            ) from None
        if not stream.seekable():
            pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, stream)
        source = Source(path, stream)
        if source.head(2) == _GZIP_SIGNATURE:
            packed, source = source, Source(path, stack.enter_context(tempfile.TemporaryFile()))
            _unpack(packed, source.stream)
        yield source


def require_plausible_packing(path: Path, packed_size: int, unpacked_size: int) -> None:
    if unpacked_size > max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_size):
        raise ReelpulseError(
            f"{path} unpacks to over {MAX_PACKING_RATIO} times its size, the limit: "
            "if you trust it, unpack it or save it as CSV."
        )


def _unpack(packed: Source, target: IO[bytes]) -> None:
    packed.stream.seek(0)
    try:
        with gzip.open(packed.stream) as archive:
            while block := archive.read(MEGABYTE):
                target.write(block)
                require_plausible_packing(packed.path, packed.stream.tell(), target.tell())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ReelpulseError(f"{packed.path} is damaged ({error}): copy it again.") from None
