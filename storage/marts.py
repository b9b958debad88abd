"""The permanent tables and views that analysts read, made from the dbt project.

They are only created and extended. Dropping one would drop the views that analysts built on it.
"""

import hashlib
import re
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import msgspec
import yaml
from psycopg2.extensions import cursor
from psycopg2.sql import SQL, Composable, Identifier

from storage.aspects import own_list
from storage.settings import Settings
from storage.state import Fact, recall, remember

DBT_PROJECT = Path(__file__).parents[1] / "dbt_project"


class Column(msgspec.Struct):
    name: str
    description: str
    # A view's columns take their types from its query.
    data_type: str = ""


class Scope(msgspec.Struct):
    """The part of a mart that a night rebuilds: the rows that match a row of `model`."""

    model: str
    columns: list[str]


class Relation(msgspec.Struct):
    name: str
    description: str
    columns: list[Column]

    @property
    def table(self) -> Identifier:
        return Identifier("marts", self.name)


class Mart(Relation):
    """A model's contract, and its `meta` block."""

    key: list[str]
    # Without a scope, the model builds the whole mart every night.
    scope: Scope | None = None
    # Each index's name, and what follows the table's name in CREATE INDEX.
    indexes: dict[str, str] = {}


class View(Relation):
    """A model that is a plain function of the marts, so that no night has to build it."""

    @property
    def template(self) -> str:
        return (DBT_PROJECT / "models" / "views" / f"{self.name}.sql").read_text(encoding="utf-8")


def declared_marts() -> list[Mart]:
    return [msgspec.convert(model | model["config"]["meta"], Mart) for model in _models("marts")]


def declared_views() -> list[View]:
    """The views, each after those that it reads."""
    views = {model["name"]: msgspec.convert(model, View) for model in _models("views")}
    reads = {name: re.findall(r"ref\('(\w+)'\)", view.template) for name, view in views.items()}
    return [views[name] for name in TopologicalSorter(reads).static_order() if name in views]


def fingerprint(settings: Settings) -> str:
    """Changes whenever the same observations could give different marts."""
    digest = hashlib.sha256(_project_fingerprint(settings).encode())
    if (aspects := own_list(settings)).exists():
        digest.update(aspects.read_bytes())
    return digest.hexdigest()


def shape_marts(work: cursor, settings: Settings) -> bool:
    """Add the tables, columns, indexes and views that are missing. Say if any could be."""
    current = _project_fingerprint(settings)
    if recall(work, Fact.SHAPED_BY) == current:
        return False
    work.execute((DBT_PROJECT / "functions.sql").read_text(encoding="utf-8"))
    for mart in declared_marts():
        _shape(work, mart)
        _describe(work, "table", mart)
    for view in declared_views():
        work.execute(SQL("create or replace view {} as {}").format(view.table, _query(view)))
        _describe(work, "view", view)
    remember(work, Fact.SHAPED_BY, current)
    return True


def names(columns: list[str], of: str | None = None) -> Composable:
    """A list of column names for SQL, each qualified by a table's alias if one is given."""
    return SQL(", ").join(Identifier(of, name) if of else Identifier(name) for name in columns)


def _models(folder: str) -> list[dict[str, Any]]:
    return [
        model
        for path in sorted((DBT_PROJECT / "models" / folder).rglob("*.yml"))
        for model in yaml.load(path.read_bytes(), yaml.CSafeLoader).get("models", [])
    ]


def _project_fingerprint(settings: Settings) -> str:
    digest = hashlib.sha256(settings.timezone.key.encode())
    for path in sorted(DBT_PROJECT.rglob("*")):
        if path.suffix in {".sql", ".yml", ".csv"}:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _query(view: View) -> SQL:
    from jinja2 import StrictUndefined, Template

    template = Template(view.template, undefined=StrictUndefined)
    return SQL(template.render(ref="marts.{}".format, source="{}.{}".format))


def _describe(work: cursor, kind: str, relation: Relation) -> None:
    comment = SQL("comment on {} {} is %s")
    work.execute(comment.format(SQL(kind), relation.table), [relation.description.strip()])
    for column in relation.columns:
        name = Identifier("marts", relation.name, column.name)
        work.execute(comment.format(SQL("column"), name), [column.description.strip()])


def _shape(work: cursor, mart: Mart) -> None:
    work.execute(SQL("create table if not exists {} ()").format(mart.table))
    for column in mart.columns:
        work.execute(
            SQL("alter table {} add column if not exists {} {}").format(
                mart.table, Identifier(column.name), SQL(column.data_type)
            )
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
