"""The permanent tables that analysts read, made from the dbt project's contracts.

They are only created and extended. Dropping one would drop the views that analysts built on it.
"""

import hashlib
from pathlib import Path
from typing import Any

import msgspec
import yaml
from psycopg2.extensions import cursor
from psycopg2.sql import SQL, Composable, Identifier

from storage.settings import Settings
from storage.state import Fact, recall, remember

DBT_PROJECT = Path(__file__).parents[1] / "dbt_project"


class Column(msgspec.Struct):
    name: str
    data_type: str
    description: str


class Scope(msgspec.Struct):
    """The part of a mart that a night rebuilds: the rows that match a row of `model`."""

    model: str
    columns: list[str]


class Mart(msgspec.Struct):
    """A model's contract, and its `meta` block."""

    name: str
    description: str
    columns: list[Column]
    key: list[str]
    # Without a scope, the model builds the whole mart every night.
    scope: Scope | None = None
    # Each index's name, and what follows the table's name in CREATE INDEX.
    indexes: dict[str, str] = {}

    @property
    def table(self) -> Identifier:
        return Identifier("marts", self.name)


def declared_marts() -> list[Mart]:
    models: list[dict[str, Any]] = [
        model
        for path in sorted((DBT_PROJECT / "models" / "marts").rglob("*.yml"))
        for model in yaml.load(path.read_bytes(), yaml.CSafeLoader).get("models", [])
    ]
    return [msgspec.convert(model | model["config"]["meta"], Mart) for model in models]


def fingerprint(settings: Settings) -> str:
    """Changes whenever the same observations could give different marts."""
    digest = hashlib.sha256(settings.timezone.key.encode())
    for path in sorted(DBT_PROJECT.rglob("*")):
        if path.suffix in {".sql", ".yml", ".csv"}:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def shape_marts(work: cursor, settings: Settings) -> bool:
    """Add the tables, columns, indexes and comments that are missing. Say if any could be."""
    current = fingerprint(settings)
    if recall(work, Fact.SHAPED_BY) == current:
        return False
    for mart in declared_marts():
        _shape(work, mart)
    remember(work, Fact.SHAPED_BY, current)
    return True


def names(columns: list[str], of: str | None = None) -> Composable:
    """A list of column names for SQL, each qualified by a table's alias if one is given."""
    return SQL(", ").join(Identifier(of, name) if of else Identifier(name) for name in columns)


def _shape(work: cursor, mart: Mart) -> None:
    work.execute(SQL("create table if not exists {} ()").format(mart.table))
    work.execute(SQL("comment on table {} is %s").format(mart.table), [mart.description.strip()])
    for column in mart.columns:
        work.execute(
            SQL(
                "alter table {0} add column if not exists {1} {2}; comment on column {0}.{1} is %s"
            ).format(mart.table, Identifier(column.name), SQL(column.data_type)),
            [column.description.strip()],
        )
    work.execute("select to_regclass(%s) is null", [f"marts.{mart.name}_pkey"])
    if work.fetchall()[0][0]:
        work.execute(SQL("alter table {} add primary key ({})").format(mart.table, names(mart.key)))
    for name, definition in mart.indexes.items():
        work.execute(
            SQL("create index if not exists {} on {} {}").format(
                Identifier(f"{mart.name}_{name}"), mart.table, SQL(definition)
            )
        )
