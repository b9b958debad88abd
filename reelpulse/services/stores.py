"""Makes both stores ready for a command."""

from filelock import FileLock

from reelpulse.services import mongodb, postgres
from storage.schema import migrate
from storage.settings import Settings


def start_stores(settings: Settings) -> None:
    """Start whichever stores are embedded and not running, and migrate the warehouse."""
    with FileLock(settings.folder("run") / "stores.lock"):
        if settings.mongo_url is None:
            mongodb.start(settings)
        if settings.postgres_url is None:
            postgres.start(settings)
    migrate(settings)


def stop_stores(settings: Settings) -> None:
    postgres.daemon(settings).stop()
    mongodb.daemon(settings).stop()
