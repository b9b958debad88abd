"""Makes both stores ready for a command."""

from filelock import FileLock

from reelpulse.services import airflow, mongodb, postgres
from storage.connections import create_database, owner_login
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.masking import Pseudonyms
from storage.schema import migrate
from storage.settings import Settings
from storage.vault import VAULT_FILE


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
    check_hash_key(settings)


def check_hash_key(settings: Settings) -> None:
    """With two keys in one landing zone, one viewer would be two and could not be erased."""
    with LandingZone(settings) as zone:
        is_same = zone.adopt_key(Pseudonyms(settings).author_key("reelpulse", "key check"))
    if not is_same:
        raise ReelpulseError(
            f"This landing zone was filled with another hash key: copy {VAULT_FILE} "
            f"from the home that filled it into {settings.home}."
        )
