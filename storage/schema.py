"""Brings a Postgres database to the shape that this version of Reelpulse expects."""

from pathlib import Path

from psycopg2.errors import LockNotAvailable
from psycopg2.extensions import cursor, encrypt_password
from psycopg2.sql import SQL, Identifier

from storage.connections import Login, analyst_login, has_table, portal_login, transaction
from storage.errors import ReelpulseError
from storage.formats import NewerFormatError
from storage.marts import shape_marts
from storage.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")
OLDEST_POSTGRES = 16

_READER_GRANTS = SQL("""
    grant connect on database {database} to {role};
    grant usage on schema marts to {role};
    grant select on all tables in schema marts to {role};
    alter default privileges in schema marts grant select on tables to {role};
""")
_ANALYST_GRANTS = SQL("""
    grant usage, create on schema sandbox to {role};
    alter role {role} set search_path = sandbox, marts;
""")
_PORTAL_GRANTS = SQL("""
    grant usage on schema app to {role};
    grant select, insert, update, delete on {own_tables} to {role};
    grant select, insert, update on app.corrections to {role};
    grant select, insert, update, delete on app.topic_verdicts to {role};
    -- Not is_authorised: only the operator can vouch for that.
    grant select, insert (url, site, platform, kind, target_id, is_own) on app.watchlist to {role};
""")


def migrate(settings: Settings) -> None:
    """Apply what is missing, all or nothing. With nothing missing it takes milliseconds."""
    with transaction(settings) as work:
        if work.connection.server_version < OLDEST_POSTGRES * 10_000:
            raise ReelpulseError(f"This Postgres is too old: use {OLDEST_POSTGRES} or later.")
        work.execute("select pg_advisory_xact_lock(hashtext('reelpulse migrations'))")
        # Readers queue behind a change of shape that is waiting, so it must not wait for long.
        work.execute("set local lock_timeout = '15s'")
        try:
            _apply_migrations(work)
            is_reshaped = shape_marts(work, settings)
        except LockNotAvailable:
            raise ReelpulseError(
                "The marts need an upgrade, but a query or a run is using them: let it end."
            ) from None
        if is_reshaped:
            analyst = _admit_reader(work, settings, analyst_login(settings))
            work.execute(_ANALYST_GRANTS.format(role=analyst))


def known_migrations() -> dict[str, Path]:
    return {path.stem: path for path in sorted(MIGRATIONS.glob("*.sql"))}


def missing_migrations(settings: Settings) -> list[str]:
    if not has_table(settings, "app.migrations"):
        return list(known_migrations())
    with transaction(settings) as work:
        return list(_missing(work))


def admit_portal(settings: Settings, own_tables: list[str]) -> None:
    """Give the members' site its role, once Django has made its tables in `app`."""
    tables = SQL(", ").join(Identifier("app", name) for name in own_tables)
    with transaction(settings) as work:
        role = _admit_reader(work, settings, portal_login(settings))
        work.execute(_PORTAL_GRANTS.format(role=role, own_tables=tables))


def _apply_migrations(work: cursor) -> None:
    work.execute("""
        create schema if not exists app;
        create table if not exists app.migrations (
            name text primary key, applied_at timestamptz not null default now()
        )
    """)
    for name, path in _missing(work).items():
        work.execute(path.read_text(encoding="utf-8"))
        work.execute("insert into app.migrations (name) values (%s)", [name])


def _missing(work: cursor) -> dict[str, Path]:
    work.execute("select name from app.migrations")
    applied, known = {name for (name,) in work}, known_migrations()
    if applied - known.keys():
        raise NewerFormatError("this warehouse")
    return {name: path for name, path in known.items() if name not in applied}


def _admit_reader(work: cursor, settings: Settings, login: Login) -> Identifier:
    role = Identifier(login["user"])
    work.execute("select from pg_roles where rolname = %s", [login["user"]])
    if not work.rowcount:
        work.execute(SQL("create role {} login").format(role))
    # Hashed here, so that the password is in no server log.
    verifier = encrypt_password(login["password"], login["user"], work.connection)
    work.execute(SQL("alter role {} password %s").format(role), [verifier])
    work.execute(SQL("alter role {} set timezone = %s").format(role), [settings.timezone.key])
    work.execute(_READER_GRANTS.format(database=Identifier(login["dbname"]), role=role))
    return role
