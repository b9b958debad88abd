"""The home's files in a backup: all but those that a store holds or a run makes again."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from copy import copy
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

from storage.settings import Settings

_FOLDER = "home/"
_TRANSIENT_FOLDERS = {
    *("postgres", "postgres.new", "mongodb", "run", "logs", "airflow/logs"),
    *("dbt", "dbt-commands", "data_docs", "derived", "demo", "lost+found"),
}
_TRANSIENT_ENDINGS = (".lock", ".part", ".db-journal", ".db-shm", ".db-wal")
# A larger file is a clip or a model, and packed already.
_LARGEST_PACKED_BYTES = 1 << 20


def save_files(settings: Settings, archive: ZipFile) -> None:
    for path in _lasting_files(settings.home):
        name = _FOLDER + path.relative_to(settings.home).as_posix()
        with suppress(FileNotFoundError):  # A run may delete it meanwhile.
            if _is_sqlite(path):
                _save_sqlite(settings, archive, path, name)
            else:
                is_large = path.stat().st_size > _LARGEST_PACKED_BYTES
                archive.write(path, name, ZIP_STORED if is_large else None)


def restore_files(archive: ZipFile, home: Path, prefix: str = "") -> None:
    """Write the files that the home lacks, or those of them whose names start with `prefix`."""
    usual_mask = os.umask(0o077)
    try:
        for member in archive.infolist():
            if member.filename.startswith(_FOLDER + prefix):
                inside = copy(member)
                inside.filename = member.filename.removeprefix(_FOLDER)
                if not (home / inside.filename).exists():
                    archive.extract(inside, home)  # This keeps any name within the home.
    finally:
        os.umask(usual_mask)


def _lasting_files(home: Path) -> Iterator[Path]:
    """Links are followed, since a large folder may have been moved to another disk."""

    def fail(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    for top, folder_names, file_names in os.walk(home, onerror=fail, followlinks=True):
        folder = Path(top)
        above = {one.resolve() for one in (folder, *folder.parents)}
        folder_names[:] = [
            name
            for name in sorted(folder_names)
            if (folder / name).relative_to(home).as_posix() not in _TRANSIENT_FOLDERS
            and (folder / name).resolve() not in above
        ]
        names = (name for name in sorted(file_names) if not name.endswith(_TRANSIENT_ENDINGS))
        yield from filter(Path.is_file, map(folder.joinpath, names))


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix == ".db" and file.read(16) == b"SQLite format 3\0"


def _save_sqlite(settings: Settings, archive: ZipFile, path: Path, name: str) -> None:
    """Superset may be writing to it."""
    with tempfile.NamedTemporaryFile(dir=settings.folder("run")) as snapshot:
        with (
            closing(sqlite3.connect(path)) as live,
            closing(sqlite3.connect(snapshot.name)) as still,
        ):
            live.backup(still)
        archive.write(snapshot.name, name)
