"""Runs an analyst's own SQL, under the role that cannot change the marts."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg2
from psycopg2.extensions import cursor

from storage.connections import analyst_login, transaction
from storage.errors import ReelpulseError
from storage.settings import Settings


@contextmanager
def analyst_query(settings: Settings, query: str) -> Iterator[cursor]:
    """A cursor over the query's rows. It has no description if the statement returns none."""
    if not query.strip():
        raise ReelpulseError("The query is empty: try `select * from dim_videos`.")
    try:
        with transaction(settings, analyst_login(settings)) as work:
            # A plain cursor, since named tuples would refuse some column names.
            rows = work.connection.cursor(cursor_factory=cursor)
            rows.execute(query)
            yield rows
    except psycopg2.Error as error:
        cause = error.diag.message_primary or str(error).partition("\n")[0]
        cure = error.diag.message_hint or "The tables are described in docs/dictionary.md."
        raise ReelpulseError(f"Postgres says: {cause}. {cure}") from None
