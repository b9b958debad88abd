"""Finds a home's knowledge and tells its version, without importing anything heavy."""

import sqlite3
from contextlib import closing
from pathlib import Path

from storage.errors import ReelpulseError
from storage.formats import refuse_newer

# Raise it when the tables, or the way that phrases are folded, change.
FORMAT = 2


def knowledge_file(folder: Path) -> Path:
    return folder / "knowledge.sqlite"


def open_knowledge(folder: Path) -> sqlite3.Connection:
    if not (path := knowledge_file(folder)).exists():
        raise ReelpulseError("This home has no knowledge yet: run `reelpulse topics load PATH`.")
    # It is replaced and never changed, so reading needs no locks.
    database = sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)
    try:
        ((found,),) = database.execute("pragma user_version")
    except sqlite3.DatabaseError:
        found = 0
    if found != FORMAT:
        database.close()
        refuse_newer(str(path), found, FORMAT)
        raise ReelpulseError(
            f"{path} is damaged or out of date: run `reelpulse topics load` again."
        )
    database.execute("pragma mmap_size = 2000000000")
    return database


def knowledge_version(folder: Path) -> str | None:
    if not knowledge_file(folder).exists():
        return None
    with closing(open_knowledge(folder)) as database:
        return str(database.execute("select version from facts").fetchone()[0])
