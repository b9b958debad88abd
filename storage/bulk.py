"""Bulk writes to Postgres."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from psycopg2.extensions import cursor
from psycopg2.sql import SQL, Identifier

from storage.marts import names
from storage.masking import storable


def copy_rows(
    work: cursor, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Append rows to a table of schema `raw`. None and the empty string both become NULL."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    statement = SQL("copy {} ({}) from stdin (format csv)").format(
        Identifier("raw", table), names(list(columns))
    )
    work.copy_expert(statement, io.BytesIO(storable(text.getvalue()).encode()), size=1 << 20)


def array_literal(items: Iterable[str]) -> str:
    """A list as COPY expects it for a text[] column."""
    escaped = (item.replace("\\", "\\\\").replace('"', '\\"') for item in items)
    return "{" + ",".join(f'"{item}"' for item in escaped) + "}"


def refresh_statistics(work: cursor, table: str, changed_count: int) -> None:
    """Analyse a table that changed by a tenth: the next query cannot wait for autovacuum."""
    work.execute("select reltuples from pg_class where oid = %s::regclass", [table])
    if changed_count and changed_count > work.fetchall()[0][0] / 10:
        work.execute(SQL("analyze {}").format(Identifier(*table.split("."))))
