"""The operator's own signed-in sessions, one file a site, readable only by them."""

from pathlib import Path

from storage.settings import Settings
from storage.watchlist import Source


def session_path(settings: Settings, site: str) -> Path:
    return settings.home / "sessions" / f"{site}.json"


def session_for(settings: Settings, source: Source) -> Path | None:
    """A session is used only where the operator has said that they have permission."""
    path = session_path(settings, source.site)
    return path if source.is_authorised and path.exists() else None
