"""Applies what dbt built in schema `build` to the marts, in one transaction."""

from psycopg2.extensions import cursor
from psycopg2.sql import SQL, Composable, Identifier

from storage import ledger
from storage.bulk import refresh_statistics
from storage.connections import transaction
from storage.marts import Mart, Scope, declared_marts, fingerprint, names
from storage.settings import Settings

_DELETE = SQL("""
    delete from {mart} as published
    where {is_in_scope} and not exists (
        select from {built} as built where ({built_key}) = ({published_key})
    )
""")
_UPDATE = SQL("""
    update {mart} as published set ({columns}) = row({built_columns})
    from {built} as built
    where ({built_key}) = ({published_key})
        and ({built_columns}) is distinct from ({published_columns})
""")
_INSERT = SQL("""
    insert into {mart} ({columns})
    select {columns} from {built} as built
    where not exists (select from {mart} as published where ({built_key}) = ({published_key}))
""")


def publish(settings: Settings, run_id: str) -> int:
    """Readers see all of the night or none of it, and never wait. Count the rows changed."""
    current = fingerprint(settings)
    with transaction(settings) as work:
        is_rebuild = ledger.is_rebuild(work, current)
        changed_count = sum(_apply(work, mart, is_rebuild) for mart in declared_marts())
        ledger.mark_published(work, current, run_id)
    return changed_count


def _apply(work: cursor, mart: Mart, is_rebuild: bool) -> int:
    columns = [column.name for column in mart.columns]
    parts = {
        "mart": mart.table,
        "built": Identifier("build", mart.name),
        "is_in_scope": _is_in_scope(None if is_rebuild else mart.scope),
        "columns": names(columns),
        "built_columns": names(columns, of="built"),
        "published_columns": names(columns, of="published"),
        "built_key": names(mart.key, of="built"),
        "published_key": names(mart.key, of="published"),
    }
    changed_count = 0
    for statement in (_DELETE, _UPDATE, _INSERT):
        work.execute(statement.format(**parts))
        changed_count += work.rowcount
    refresh_statistics(work, f"marts.{mart.name}", changed_count)
    return changed_count


def _is_in_scope(scope: Scope | None) -> Composable:
    if scope is None:
        return SQL("true")
    return SQL("({0}) in (select {0} from {1})").format(
        names(scope.columns), Identifier("build", scope.model)
    )
