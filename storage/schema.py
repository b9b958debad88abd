"""Brings a Postgres database to the shape that this version of Reelpulse expects."""

from pathlib import Path

from psycopg2.extensions import cursor, encrypt_password
from psycopg2.sql import SQL, Identifier

from storage.connections import analyst_login, transaction
from storage.errors import ReelpulseError
from storage.marts import shape_marts
from storage.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")
OLDEST_POSTGRES = 16

_ANALYST_GRANTS = SQL("""
    grant connect on database {database} to {analyst};
    grant usage on schema marts to {analyst};
    grant select on all tables in schema marts to {analyst};
    alter default privileges in schema marts grant select on tables to {analyst};
    grant usage, create on schema sandbox to {analyst};
    alter role {analyst} set search_path = sandbox, marts;
""")


def migrate(settings: Settings) -> None:
    """Apply what is missing, all or nothing. With nothing missing it takes milliseconds."""
    with transaction(settings) as work:
        if work.connection.server_version < OLDEST_POSTGRES * 10_000:
            raise ReelpulseError(f"This Postgres is too old: use {OLDEST_POSTGRES} or later.")
        work.execute("select pg_advisory_xact_lock(hashtext('reelpulse migrations'))")
        _apply_migrations(work)
        if shape_marts(work, settings):
            _admit_analyst(work, settings)


def _apply_migrations(work: cursor) -> None:
    work.execute("""
        create schema if not exists app;
        create table if not exists app.migrations (
            name text primary key, applied_at timestamptz not null default now()
        );
        select name from app.migrations
    """)
    applied = {name for (name,) in work}
    known = {path.stem: path for path in sorted(MIGRATIONS.glob("*.sql"))}
    if applied - known.keys():
        raise ReelpulseError("A newer Reelpulse wrote this warehouse: upgrade this one.")
    for name, path in known.items():
        if name not in applied:
            work.execute(path.read_text(encoding="utf-8"))
            work.execute("insert into app.migrations (name) values (%s)", [name])


def _admit_analyst(work: cursor, settings: Settings) -> None:
    login = analyst_login(settings)
    analyst = Identifier(login["user"])
    work.execute("select from pg_roles where rolname = %s", [login["user"]])
    if not work.rowcount:
        work.execute(SQL("create role {} login").format(analyst))
    # Hashed here, so that the password is in no server log.
    verifier = encrypt_password(login["password"], login["user"], work.connection)
    work.execute(SQL("alter role {} password %s").format(analyst), [verifier])
    work.execute(SQL("alter role {} set timezone = %s").format(analyst), [settings.timezone.key])
    work.execute(_ANALYST_GRANTS.format(database=Identifier(login["dbname"]), analyst=analyst))
