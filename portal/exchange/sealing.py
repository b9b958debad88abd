"""The exchange's files, encrypted at rest with Cobblestone-256 from `cryptography`.

Each is sealed under the home's key and its own name, so one cannot be passed off as another.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO
from uuid import UUID

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.exceptions import InvalidTag

from storage.drafts import private_draft
from storage.errors import ReelpulseError
from storage.media import chunks_of
from storage.settings import Settings
from storage.vault import VAULT_FILE, read_vault

_VERSION = "v1"
_ANY_ID = "-".join("[0-9a-f]" * length for length in (8, 4, 4, 4, 12))


class LostFileError(ReelpulseError):
    """A sealed file is missing, or does not open."""


class SealedFile:
    def __init__(self, settings: Settings, name: str) -> None:
        self._settings, self._context = settings, f"reelpulse exchange {_VERSION} {name}".encode()
        self.path = _root(settings) / name

    def write(self, chunks: Iterable[bytes]) -> None:
        """All or nothing."""
        encryptor = Cobblestone256Encryptor(exchange_key(self._settings), self._context)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with private_draft(self.path) as file:
            file.writelines(map(encryptor.update, chunks))
            file.write(encryptor.finalize())

    def chunks(self) -> Iterator[bytes]:
        decryptor = Cobblestone256Decryptor(exchange_key(self._settings), self._context)
        try:
            with self.path.open("rb") as file:
                yield from map(decryptor.update, chunks_of(file))
            yield decryptor.finalize()
        except FileNotFoundError:
            raise LostFileError(f"{self.path} is missing: restore it from a backup.") from None
        except InvalidTag:
            raise LostFileError(
                f"{self.path} is damaged, or {VAULT_FILE} is another home's: restore both."
            ) from None

    def read(self) -> bytes:
        return b"".join(self.chunks())

    @contextmanager
    def unsealed(self) -> Iterator[Path]:
        with scratch_file(self._settings) as file:
            file.writelines(self.chunks())
            yield path_of(file)


class WorkFiles:
    """All that is stored of one work."""

    def __init__(self, settings: Settings, work_id: UUID) -> None:
        self._settings, self._name = settings, f"works/{work_id}"
        self.folder = _root(settings) / self._name
        self.original = self._sealed("original")
        self.preview = self._sealed("preview")
        self.poster = self._sealed("poster")
        self.fingerprint = self._sealed("fingerprint")
        self.codes = self._sealed("codes")
        self.stream_key = self._sealed("stream-key")
        # FFmpeg has encrypted these segments, with the stream key.
        self.stream = self.folder / "stream"
        self.playlist = self.stream / "index.m3u8"
        # Grey thumbnails, which outlive the work so that its copies can still be traced.
        self.reference = SealedFile(settings, f"references/{work_id}")

    def copy(self, licence_id: UUID) -> SealedFile:
        return self._sealed(f"copies/{licence_id}")

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _sealed(self, name: str) -> SealedFile:
        return SealedFile(self._settings, f"{self._name}/{name}")


def ids_on_disk(settings: Settings) -> set[UUID]:
    """Of the works that have a folder or thumbnails."""
    return {UUID(path.name) for path in _root(settings).glob(f"*/{_ANY_ID}")}


def exchange_key(settings: Settings) -> bytes:
    return bytes.fromhex(read_vault(settings).exchange_key)


def scratch_file(settings: Settings) -> BinaryIO:
    """A place for a clear work. It has no name, so not even a crash leaves it behind."""
    return tempfile.TemporaryFile(dir=settings.folder("run"))


def path_of(file: IO[bytes]) -> Path:
    """A name for a scratch file, which holds in this process alone."""
    file.flush()
    return Path(f"/dev/fd/{file.fileno()}")


def _root(settings: Settings) -> Path:
    return settings.home / "exchange" / _VERSION
