"""Whether each server answers."""

from collections.abc import Iterator

from pymongo.errors import PyMongoError

from portal.addresses import site_url
from reelpulse.health.finding import Finding
from reelpulse.services import airflow, mongodb, portal, postgres, superset
from reelpulse.services.daemon import Daemon
from reelpulse.services.stores import UNFINISHED_RESTORE, restoring_marker
from storage.connections import analyst_login, mongo_client
from storage.errors import ReelpulseError
from storage.schema import missing_migrations
from storage.settings import Settings

_START_IT = "Start it with `reelpulse up`."


def warehouse(settings: Settings) -> Finding:
    if restoring_marker(settings).exists():
        return Finding("postgres", "restoring", UNFINISHED_RESTORE)
    if settings.postgres_url is None and not postgres.daemon(settings).is_running():
        return _down("postgres", postgres.daemon(settings))
    try:
        if missing_migrations(settings):
            return Finding("postgres", "not ready", "Set it up or upgrade it with `reelpulse up`.")
    except ReelpulseError as error:
        return Finding("postgres", "down", str(error).removesuffix("; see `reelpulse status`."))
    address = "postgresql://{user}@{host}:{port}/{dbname}".format(**analyst_login(settings))
    return Finding("postgres", "up", address)


def landing_zone(settings: Settings) -> Finding:
    if settings.mongo_url is None and not mongodb.daemon(settings).is_running():
        return _down("mongodb", mongodb.daemon(settings))
    try:
        with mongo_client(settings) as client:
            client.admin.command("ping")
    except PyMongoError as error:
        return Finding("mongodb", "down", f"{type(error).__name__}: check mongo_url.")
    except ReelpulseError as error:
        return Finding("mongodb", "down", str(error))
    return Finding("mongodb", "up")


def web_servers(settings: Settings) -> Iterator[Finding]:
    if stopped := [daemon for daemon in airflow.daemons(settings) if not daemon.is_running()]:
        yield _down("airflow", stopped[0], f"No night will run by itself. {_START_IT}")
    else:
        yield Finding("airflow", "up", airflow.ui_url(settings))
    for part, daemon, url, cure in (
        ("superset", superset.daemon, superset.url, "Start it with `reelpulse dashboards`."),
        ("site", portal.daemon, site_url, _START_IT),
    ):
        is_up = daemon(settings).is_running()
        yield Finding(part, "up", url(settings)) if is_up else _down(part, daemon(settings), cure)


def _down(part: str, daemon: Daemon, cure: str = _START_IT) -> Finding:
    cause = f"It ended by itself: see {daemon.log_path}. " if daemon.has_died() else ""
    return Finding(part, "down", cause + cure)
