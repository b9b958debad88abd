"""Makes a new home from a backup. It replaces nothing but an unfinished restore of its own."""

import hashlib
import shutil
from pathlib import Path
from zipfile import ZipFile

from reelpulse.backups import erasure_notes, landing_zone, warehouse
from reelpulse.backups.archive import Manifest, open_backup
from reelpulse.backups.files import restore_files
from reelpulse.services.home import stop_everything
from reelpulse.services.stores import restoring_marker, start_servers, start_stores, stores_lock
from storage.errors import ReelpulseError
from storage.settings import SETTINGS_FILE, Settings

# What a home can hold before its first use, or after `reelpulse status` or `demo`.
_HARMLESS = {SETTINGS_FILE, "run", "logs", "demo", "lost+found"}


def restore_home(path: Path) -> tuple[Settings, Manifest]:
    path = path.expanduser().resolve()
    if path.is_relative_to(Settings().home):
        raise ReelpulseError(f"{path} is inside the home that it is to fill: move it out.")
    with open_backup(path) as (archive, manifest), stores_lock(Settings()):
        settings = _vacant_home(archive)
        restoring_marker(settings).write_text(_own_servers(settings))
        restore_files(archive, settings.home)
        start_servers(settings)
        _require_postgres_for(settings, manifest)
        landing_zone.restore_landing_zone(settings, archive)
        warehouse.restore_warehouse(settings, archive)
        erasure_notes.request_noted_erasures(settings, path)
        erasure_notes.remember_backup(settings, path)
        restoring_marker(settings).unlink()
    start_stores(settings)
    return settings, manifest


def _vacant_home(archive: ZipFile) -> Settings:
    """The home's settings, which are the backup's unless it has its own."""
    settings = Settings()
    marker = restoring_marker(settings)
    contents = [path for path in settings.folder().iterdir() if path.name not in _HARMLESS]
    if contents and not marker.exists():
        raise ReelpulseError(
            f"{settings.home} is in use, and a restore replaces nothing: set REELPULSE_HOME to a "
            "new folder, or run `reelpulse down` and move this one away."
        )
    stop_everything(settings)
    for path in set(contents) - {marker}:
        shutil.rmtree(path) if path.is_dir() else path.unlink()

    restore_files(archive, settings.home, SETTINGS_FILE)
    settings = Settings()
    if not marker.exists() or marker.read_text() != _own_servers(settings):
        for name, store in (("postgres_url", warehouse), ("mongo_url", landing_zone)):
            if getattr(settings, name) and not store.is_empty(settings):
                raise ReelpulseError(
                    f"The database at {name} is in use, and a restore replaces nothing: name an "
                    f"empty one, or none, in {settings.home / SETTINGS_FILE} or the environment."
                )
    return settings


def _own_servers(settings: Settings) -> str:
    """Stands for the user's databases that were found empty, and that a second try may clear."""
    urls = [url and url.get_secret_value() for url in (settings.postgres_url, settings.mongo_url)]
    return hashlib.sha256(repr(urls).encode()).hexdigest()


def _require_postgres_for(settings: Settings, manifest: Manifest) -> None:
    if warehouse.series(settings) < manifest.postgres_series:
        raise ReelpulseError(
            f"This backup needs Postgres {manifest.postgres_series} or later: "
            "give postgres_url a newer server, and restore it again."
        )
