"""A backup's layout: `manifest.json`, `postgres.dump`, `mongodb/NAME.bson` and `home/...`."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

import msgspec

from storage.errors import ReelpulseError
from storage.formats import NewerFormatError, refuse_newer
from storage.schema import known_migrations

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
DUMP = "postgres.dump"


class Manifest(msgspec.Struct):
    made_at: datetime
    # The server's major version.
    postgres_series: int
    migrations: list[str]
    format_version: int = FORMAT_VERSION


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


def is_backup(path: Path) -> bool:
    if not (path.is_file() and is_zipfile(path)):
        return False
    with ZipFile(path) as archive:
        return {MANIFEST, DUMP} <= set(archive.namelist())


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Read all of it first, so that a damaged backup is refused before anything is written."""
    if not path.is_file():
        raise ReelpulseError(f"There is no file {path}: give one that `reelpulse backup` wrote.")
    try:
        manifest = _checked_manifest(path)
    except (BadZipFile, EOFError, KeyError, TypeError, msgspec.DecodeError, zlib.error):
        raise ReelpulseError(
            f"{path} is damaged, cut short or no Reelpulse backup: copy it again, or use another."
        ) from None
    with ZipFile(path) as archive:
        yield archive, manifest


def _checked_manifest(path: Path) -> Manifest:
    with ZipFile(path) as archive:
        fields = msgspec.json.decode(archive.read(MANIFEST))
        refuse_newer("this backup", fields["format_version"], FORMAT_VERSION)
        manifest = msgspec.convert(fields, Manifest)
        if set(manifest.migrations) - known_migrations().keys():
            raise NewerFormatError("this backup")
        if archive.testzip():
            raise BadZipFile
    return manifest
