"""Connections to the two stores, whether embedded or the user's own."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import quote, urlencode

import psycopg2
import pymongo.common
from psycopg2.extensions import connection, cursor, parse_dsn
from psycopg2.extras import NamedTupleCursor
from psycopg2.sql import SQL, Identifier
from pymongo import MongoClient
from pymongo.errors import ConfigurationError

from storage.errors import ReelpulseError, StoreUnavailableError
from storage.settings import Settings
from storage.vault import Vault, read_vault

LOOPBACK = "127.0.0.1"
# The embedded servers' owner account and database.
OWNER = "reelpulse"
# For a server to answer.
WAIT_SECONDS = 10

Login = dict[str, str]

# PyMongo's threads sleep for this many seconds at a time, and an ending process waits for them.
pymongo.common.MIN_HEARTBEAT_INTERVAL = 0.05


def owner_login(settings: Settings) -> Login:
    """libpq parameters for the role that owns the warehouse."""
    if settings.postgres_url is None:
        vault = read_vault(settings)
        return {
            "host": LOOPBACK,
            "port": str(_embedded_port(vault, "postgres")),
            "dbname": OWNER,
            "user": OWNER,
            "password": vault.postgres_password,
        }
    try:
        login = parse_dsn(settings.postgres_url.get_secret_value())
    except psycopg2.ProgrammingError:  # Its message would repeat the password.
        login = {}
    if not {"host", "user", "dbname"} <= login.keys():
        raise ReelpulseError("Write postgres_url as postgresql://USER:PASSWORD@HOST:PORT/DATABASE.")
    return {"port": "5432", "password": "", **login}


def analyst_login(settings: Settings) -> Login:
    """libpq parameters for the role that can read `marts` and write only to `sandbox`."""
    owner = owner_login(settings)
    password = read_vault(settings).analyst_password
    return {**owner, "user": f"{owner['dbname']}_analyst", "password": password}


def portal_login(settings: Settings) -> Login:
    """libpq parameters for the members' site, which reads `marts` and writes its own tables."""
    owner = owner_login(settings)
    password = read_vault(settings).portal_password
    return {**owner, "user": f"{owner['dbname']}_portal", "password": password}


def airflow_login(settings: Settings) -> Login:
    """Airflow keeps its own database beside the warehouse, out of the analyst's reach."""
    owner = owner_login(settings)
    return {**owner, "dbname": f"{owner['dbname']}_airflow"}


def local_url(settings: Settings, server: str) -> str:
    """Where one of the home's web servers listens."""
    return f"http://{LOOPBACK}:{read_vault(settings).ports.get(server, 0)}"


def sqlalchemy_url(login: Login) -> str:
    options = dict(login)
    user, password, name = (quote(options.pop(key), "") for key in ("user", "password", "dbname"))
    address = f"{options.pop('host')}:{options.pop('port')}"
    query = f"?{urlencode(options)}" if options else ""
    return f"postgresql+psycopg2://{user}:{password}@{address}/{name}{query}"


def connect(login: Login) -> connection:
    parameters: dict[str, Any] = {
        "connect_timeout": WAIT_SECONDS,
        "client_encoding": "UTF8",
        **login,
    }
    try:
        session: connection = psycopg2.connect(cursor_factory=NamedTupleCursor, **parameters)
    except psycopg2.OperationalError as error:
        raise _unavailable(error) from None
    return session


@contextmanager
def transaction(settings: Settings, login: Login | None = None) -> Iterator[cursor]:
    """A cursor in one transaction, by default the owner's. It commits unless the block raises."""
    with closing(connect(login or owner_login(settings))) as session:
        try:
            work = session.cursor()
            work.execute("set time zone %s", [settings.timezone.key])
            yield work
            session.commit()
        except psycopg2.Error as error:
            if session.closed:
                raise _unavailable(error) from error
            raise


def select(settings: Settings, query: str, parameters: Any = None) -> list[Any]:
    """The rows of one query, as named tuples."""
    with transaction(settings) as work:
        work.execute(query, parameters)
        return work.fetchall()


def has_table(settings: Settings, name: str) -> bool:
    return bool(select(settings, "select to_regclass(%s) as found", [name])[0].found)


def has_database(settings: Settings, name: str) -> bool:
    return bool(select(settings, "select datname from pg_database where datname = %s", [name]))


def create_database(login: Login, name: str) -> None:
    """Create a database that only its owner may connect to, unless it exists."""
    with closing(connect(login)) as session:
        session.autocommit = True
        work = session.cursor()
        work.execute("select from pg_database where datname = %s", [name])
        if not work.rowcount:
            work.execute(SQL("create database {}").format(Identifier(name)))
            work.execute(SQL("revoke all on database {} from public").format(Identifier(name)))


def mongo_client(settings: Settings) -> MongoClient[dict[str, Any]]:
    if settings.mongo_url is None:
        vault = read_vault(settings)
        address = f"{LOOPBACK}:{_embedded_port(vault, 'mongodb')}"
        url = f"mongodb://{OWNER}:{vault.mongo_password}@{address}"
    else:
        url = settings.mongo_url.get_secret_value()
    try:
        return MongoClient(
            url,
            tz_aware=True,
            serverSelectionTimeoutMS=1000 * WAIT_SECONDS,
            serverMonitoringMode="poll",  # A streaming monitor takes half a second to stop.
        )
    except (ConfigurationError, ValueError):  # Its message may repeat the password.
        raise ReelpulseError(
            "Write mongo_url as mongodb://USER:PASSWORD@HOST:PORT/DATABASE."
        ) from None


def _unavailable(error: psycopg2.Error) -> StoreUnavailableError:
    cause = str(error).partition("\n")[0]
    return StoreUnavailableError(f"Postgres: {cause}; see `reelpulse status`.")


def _embedded_port(vault: Vault, service: str) -> int:
    if service not in vault.ports:
        raise ReelpulseError(f"This home has not started {service} yet: run `reelpulse up`.")
    return vault.ports[service]
