"""Where the site is. This needs no Django, so `status` can use it."""

from storage.connections import LOOPBACK
from storage.settings import Settings
from storage.vault import read_vault

# The server's name in `ports`, and its log's.
SERVER = "site"


def local_url(settings: Settings) -> str:
    return f"http://{LOOPBACK}:{read_vault(settings).ports.get(SERVER, 0)}"


def site_url(settings: Settings) -> str:
    """What links in mail start with. A request's Host header never decides it."""
    return str(settings.public_url or local_url(settings)).rstrip("/")
