"""Makes both stores ready for a command."""

from filelock import FileLock

from reelpulse.services import airflow, mongodb, postgres
from storage.connections import create_database, owner_login
from storage.schema import migrate
from storage.settings import Settings


def open_home() -> Settings:
    """The user's settings, with both stores ready."""
    settings = Settings()
    start_stores(settings)
    return settings


def start_stores(settings: Settings) -> None:
    """Start whichever stores are embedded and not running, and migrate the warehouse."""
    with FileLock(settings.folder("run") / "stores.lock"):
        if settings.mongo_url is None:
            mongodb.start(settings)
        if settings.postgres_url is None:
            postgres.start(settings)
        migrate(settings)
        create_database(owner_login(settings), airflow.database_login(settings)["dbname"])


def stop_stores(settings: Settings) -> None:
    postgres.daemon(settings).stop()
    mongodb.daemon(settings).stop()
