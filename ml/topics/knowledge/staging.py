"""One source's rows on disk. Work is committed in batches, so a stopped load goes on from there."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from ml.topics.knowledge.entities import Entity, names_of, reference

Item = TypeVar("Item")

# Rows are held in memory up to about this many.
BATCH_ROWS = 100_000

# Entities are referred to by id, or by page as in `enwiki:Title`. Compiling resolves them.
_SCHEMA = """
    create table if not exists progress (step text primary key, done_count int, is_done int);
    create table if not exists entities (entity text, label_en text, label_zh text, about text);
    create table if not exists fame (entity text, fame real);
    create table if not exists claims (page text, id text, entity text);
    create table if not exists redirects (page text, target text);
    create table if not exists names (
        phrase text, entity text, kind int, shape int, link_count int
    );
    create table if not exists links (source text, target text);
    create table if not exists parents (entity text, parent text);
    create table if not exists uses (
        phrase text primary key, linked_count int, page_count int
    ) without rowid;
    create table if not exists absent (page text);
    create table if not exists prose (packed blob);
"""
ADDING_UP = """
    on conflict do update set
        linked_count = linked_count + excluded.linked_count,
        page_count = page_count + excluded.page_count
"""


class Stage:
    def __init__(self, path: Path) -> None:
        self.database = connect(path)
        self.database.executescript(_SCHEMA)
        self._waiting: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._waiting_count = 0

    def add(self, table: str, *row: Any) -> None:
        self._waiting[table].append(row)
        self._waiting_count += 1

    def add_entity(self, entity: Entity) -> None:
        own = reference(entity.id)
        self.add("entities", own, *entity.labels, entity.description_en)
        self.add("fame", own, entity.fame)
        for page in {own, *entity.pages}:
            self.add("claims", page, entity.id, own)
        for phrase, kind, shape in names_of(entity):
            self.add("names", phrase, own, int(kind), int(shape), 0)
        for parent in {*entity.p31, *entity.types_codex, *entity.subjects}:
            self.add("parents", own, parent)

    def remaining(self, step: str, items: Iterable[Item], batch_size: int = 2000) -> Iterator[Item]:
        """The items that an earlier try did not finish. Their rows commit with the progress."""
        saved = self.database.execute("select * from progress where step = ?", [step]).fetchone()
        _, done_count, is_done = saved or (step, 0, False)
        if is_done:
            return
        for item in islice(items, done_count, None):
            yield item
            done_count += 1
            if done_count % batch_size == 0 or self._waiting_count >= BATCH_ROWS:
                self._commit(step, done_count, is_done=False)
        self._commit(step, done_count, is_done=True)

    def run_once(self, step: str, statement: str) -> None:
        for _ in self.remaining(step, [statement]):
            self.database.execute(statement)

    def close(self) -> None:
        self.database.close()

    def _commit(self, step: str, done_count: int, is_done: bool) -> None:
        for table, rows in self._waiting.items():
            places = ", ".join("?" * len(rows[0]))
            ending = ADDING_UP if table == "uses" else ""
            self.database.executemany(f"insert into {table} values ({places}) {ending}", rows)
        self.database.execute("replace into progress values (?, ?, ?)", [step, done_count, is_done])
        self.database.commit()
        self._waiting.clear()
        self._waiting_count = 0


def connect(path: Path) -> sqlite3.Connection:
    """A connection that sorts on disk, past a cache of 64 MB."""
    database = sqlite3.connect(path)
    database.executescript("""
        pragma auto_vacuum = full; pragma cache_size = -64000; pragma synchronous = normal;
        pragma temp_store = file;
    """)
    return database
