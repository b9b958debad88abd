"""Where the site is. This needs no Django, so `status` can use it."""

from storage.connections import local_url
from storage.settings import Settings

# The server's name in `ports`, and its log's.
SERVER = "site"


def site_url(settings: Settings) -> str:
    """What links in mail start with. A request's Host header never decides it."""
    return str(settings.public_url or local_url(settings, SERVER)).rstrip("/")
