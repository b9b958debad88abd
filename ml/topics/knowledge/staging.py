"""One source's rows on disk. Work is committed in batches, so a stopped load goes on from there."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ml.cores import Item, core_count, forked_workers, in_order
from ml.topics.knowledge.entities import Entity, names_of, reference

# The items that are held in memory together, and the rows between two commits.
TURN_SIZE = 500
BATCH_ROWS = 100_000
# A third quicker than a statement for each row.
_ROWS_A_STATEMENT = 50
# One process reads and writes for all, and cannot keep more than these busy.
_MOST_WORKERS = 4

# Entities are referred to by id, or by page as in `enwiki:Title`. Compiling resolves them.
_SCHEMA = """
    pragma auto_vacuum = full;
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


class Rows:
    """On their way to a stage's tables."""

    def __init__(self) -> None:
        self.by_table: dict[str, list[tuple[Any, ...]]] = defaultdict(list)

    def add(self, table: str, *row: Any) -> None:
        self.by_table[table].append(row)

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


# How many items were taken, and the rows that they gave.
Turn = tuple[int, Rows]


class Stage:
    def __init__(self, path: Path) -> None:
        self.database = connect(path)
        self.database.executescript(_SCHEMA)

    def add_each(
        self,
        step: str,
        items: Iterable[Item],
        add: Callable[[Rows, Item], None],
        *,
        on_all_cores: bool = False,
        turn_size: int | None = None,
    ) -> None:
        """Store the rows of the items that an earlier try did not finish, with the progress."""
        done_count, is_done = self._progress(step)
        if is_done:
            return
        turns, new_row_count = _batches(islice(items, done_count, None), turn_size or TURN_SIZE), 0
        for count, rows in (_spread if on_all_cores else map)(partial(_take_turn, add), turns):
            done_count += count
            new_row_count += self._insert(rows)
            if new_row_count >= BATCH_ROWS:
                self._commit(step, done_count, is_done=False)
                new_row_count = 0
        self._commit(step, done_count, is_done=True)

    def run_once(self, step: str, statement: str) -> None:
        _, is_done = self._progress(step)
        if not is_done:
            self.database.execute(statement)
            self._commit(step, 1, is_done=True)

    def close(self) -> None:
        self.database.close()

    def _progress(self, step: str) -> tuple[int, bool]:
        query = "select done_count, is_done from progress where step = ?"
        return self.database.execute(query, [step]).fetchone() or (0, False)

    def _insert(self, rows: Rows) -> int:
        for table, values in rows.by_table.items():
            places = f"({', '.join('?' * len(values[0]))})"
            ending = ADDING_UP if table == "uses" else ""
            for some in _batches(values, _ROWS_A_STATEMENT):
                statement = f"insert into {table} values {', '.join([places] * len(some))} {ending}"
                self.database.execute(statement, list(chain.from_iterable(some)))
        return sum(map(len, rows.by_table.values()))

    def _commit(self, step: str, done_count: int, *, is_done: bool) -> None:
        self.database.execute("replace into progress values (?, ?, ?)", [step, done_count, is_done])
        self.database.commit()


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def _take_turn(add: Callable[[Rows, Item], None], items: list[Item]) -> Turn:
    rows = Rows()
    for item in items:
        add(rows, item)
    return len(items), rows


def _spread(take_turn: Callable[[list[Item]], Turn], turns: Iterator[list[Item]]) -> Iterator[Turn]:
    """The first turn is taken here, so that a small source starts no worker."""
    yield from map(take_turn, islice(turns, 1))
    if (count := core_count(_MOST_WORKERS)) == 1:
        yield from map(take_turn, turns)
        return
    with forked_workers(count) as workers:
        yield from in_order(workers, take_turn, turns, ahead=2 * count)


def connect(path: Path) -> sqlite3.Connection:
    """A connection that sorts on disk, past a cache of 64 MB."""
    database = sqlite3.connect(path)
    database.executescript("""
        pragma cache_size = -64000; pragma synchronous = normal; pragma temp_store = file;
        pragma temp.cache_size = -64000; pragma temp.journal_mode = off; pragma threads = 2;
    """)
    return database
