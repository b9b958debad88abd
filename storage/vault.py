"""What a home generates for itself: passwords, keys and ports, readable only by its owner."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock

from storage.errors import ReelpulseError
from storage.settings import Settings

VAULT_FILE = "secrets.json"


def _new_secret() -> str:
    return secrets.token_hex(32)


class Vault(msgspec.Struct):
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
        stored = path.read_bytes() if path.exists() else b"{}"
        try:
            vault = msgspec.json.decode(stored, type=Vault)
        except msgspec.DecodeError as error:
            raise ReelpulseError(
                f"{path} is damaged ({error}): restore it from a backup."
            ) from None
        yield vault
        current = msgspec.json.format(msgspec.json.encode(vault))
        if current != stored:
            write_private(path, current)


def write_private(path: Path, content: bytes) -> None:
    """Replace a file in one step, with a copy that was never readable by others."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(path)
