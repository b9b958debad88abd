"""What a home generates for itself: passwords, keys and ports, readable only by its owner."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from filelock import FileLock

from storage.drafts import write_private
from storage.errors import ReelpulseError
from storage.formats import refuse_newer
from storage.settings import Settings

VAULT_FILE = "secrets.json"
# Of the home: this file, and the layout of every file that has no version of its own.
HOME_VERSION = 2


def _new_secret() -> str:
    return secrets.token_hex(32)


class _Versioned(msgspec.Struct):
    format_version: int = 1


class Vault(_Versioned):
    hash_key: str = msgspec.field(default_factory=_new_secret)
    postgres_password: str = msgspec.field(default_factory=_new_secret)
    analyst_password: str = msgspec.field(default_factory=_new_secret)
    mongo_password: str = msgspec.field(default_factory=_new_secret)
    airflow_password: str = msgspec.field(default_factory=_new_secret)
    airflow_signing_key: str = msgspec.field(default_factory=_new_secret)
    portal_password: str = msgspec.field(default_factory=_new_secret)
    portal_signing_key: str = msgspec.field(default_factory=_new_secret)
    superset_password: str = msgspec.field(default_factory=_new_secret)
    superset_signing_key: str = msgspec.field(default_factory=_new_secret)
    exchange_key: str = msgspec.field(default_factory=_new_secret)
    ports: dict[str, int] = {}


def read_vault(settings: Settings) -> Vault:
    """The home's vault, generated on first use."""
    with edit_vault(settings) as vault:
        return vault


@contextmanager
def edit_vault(settings: Settings) -> Iterator[Vault]:
    """Yield the vault under a lock, and save it if it is new or was changed."""
    path = settings.folder() / VAULT_FILE
    with FileLock(settings.folder("run") / "vault.lock"):
        # New passwords would lock everyone out of the embedded stores.
        if not path.exists() and (settings.home / "postgres").exists():
            raise ReelpulseError(f"{path} is missing: put it back, from home/ in a backup.")
        stored = path.read_bytes() if path.exists() else b"{}"
        try:
            # Saving a newer vault would drop the keys that this version does not know.
            found = msgspec.json.decode(stored, type=_Versioned).format_version
            refuse_newer(f"the home {settings.home}", found, HOME_VERSION)
            vault = msgspec.json.decode(stored, type=Vault)
        except msgspec.DecodeError as error:
            raise ReelpulseError(
                f"{path} is damaged ({error}): restore it from a backup."
            ) from None
        vault.format_version = HOME_VERSION
        yield vault
        current = msgspec.json.format(msgspec.json.encode(vault))
        if current != stored:
            write_private(path, current)
