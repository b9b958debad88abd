"""Makes both stores ready for a command."""

from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from reelpulse.services import mongodb, postgres
from reelpulse.services.daemon import Daemon
from storage.connections import airflow_login, create_database, owner_login
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.masking import Pseudonyms
from storage.schema import migrate
from storage.settings import SETTINGS_FILE, Settings
from storage.vault import VAULT_FILE, read_vault

UNFINISHED_RESTORE = "A restore of this home has not ended: if it was cut short, run it again."


def open_home() -> Settings:
    """The user's settings, with both stores ready."""
    settings = Settings()
    start_stores(settings)
    return settings


def open_used_home() -> Settings:
    """For a command that would only seem to work on a new home, made at a mistyped path."""
    if not ((home := Settings().home) / VAULT_FILE).exists():
        raise ReelpulseError(f"There is no home at {home}: check REELPULSE_HOME.")
    return open_home()


def start_stores(settings: Settings) -> None:
    """Start whichever stores are embedded and not running, and migrate the warehouse."""
    with stores_lock(settings):
        if restoring_marker(settings).exists():
            raise ReelpulseError(UNFINISHED_RESTORE)
        start_servers(settings)
        migrate(settings)
        create_database(owner_login(settings), airflow_login(settings)["dbname"])
    check_hash_key(settings)
    _hide_settings(settings)


def start_servers(settings: Settings) -> None:
    read_vault(settings)  # It refuses a newer home before any server has opened its files.
    if settings.mongo_url is None:
        mongodb.launch(settings)  # It takes longer, so Postgres starts meanwhile.
    if settings.postgres_url is None:
        postgres.start(settings)
    if settings.mongo_url is None:
        mongodb.start(settings)


def stopped_stores(settings: Settings) -> list[Daemon]:
    """The embedded stores that are not running."""
    stores = ((postgres, settings.postgres_url), (mongodb, settings.mongo_url))
    daemons = (store.daemon(settings) for store, own_url in stores if own_url is None)
    return [daemon for daemon in daemons if not daemon.is_running()]


def stores_lock(settings: Settings) -> BaseFileLock:
    return FileLock(settings.folder("run") / "stores.lock")


def restoring_marker(settings: Settings) -> Path:
    return settings.home / "restore-in-progress"


def check_hash_key(settings: Settings) -> None:
    """With two keys in one landing zone, one viewer would be two and could not be erased."""
    with LandingZone(settings) as zone:
        is_same = zone.adopt_key(Pseudonyms(settings).key_digest)
    if not is_same:
        raise ReelpulseError(
            f"This landing zone was filled with another hash key: copy {VAULT_FILE} "
            f"from the home that filled it into {settings.home}."
        )


def _hide_settings(settings: Settings) -> None:
    """They may hold passwords, and a home that the user made may be open to others."""
    path = settings.home / SETTINGS_FILE
    with suppress(OSError):  # There are none, or they are mounted read-only.
        path.chmod(path.stat().st_mode & 0o700)
