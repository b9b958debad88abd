"""Writes a backup, while the home goes on working."""

from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from reelpulse.backups import erasure_notes, warehouse
from reelpulse.backups.archive import Manifest, is_backup, write_manifest
from reelpulse.backups.files import save_files
from reelpulse.backups.landing_zone import save_landing_zone
from storage.connections import transaction
from storage.drafts import discard_abandoned_drafts, private_draft
from storage.errors import ReelpulseError
from storage.rewriting import rewriting_lock
from storage.schema import known_migrations
from storage.settings import Settings
from storage.state import Fact, remember


def save_home(settings: Settings, destination: Path) -> Path:
    """Write the file, or a dated one in the folder, whole or not at all. Return its path."""
    now = datetime.now(settings.timezone).replace(microsecond=0)
    path = destination.expanduser().resolve()
    if path.is_dir():
        path /= f"reelpulse-backup-{now:%Y%m%d-%H%M%S}.zip"
    if path.is_relative_to(settings.home):
        raise ReelpulseError(f"A backup inside {settings.home} is lost with it: choose elsewhere.")
    if path.exists() and not is_backup(path):
        raise ReelpulseError(f"{path} exists and is not a backup: choose another name.")
    discard_abandoned_drafts(path.parent)
    try:
        with private_draft(path) as draft, rewriting_lock(settings):
            _write(settings, draft, now)
    except OSError as error:
        raise ReelpulseError(
            f"{path} was not written ({error}): cure that and try again."
        ) from None
    with transaction(settings) as work:
        remember(work, Fact.BACKED_UP_AT, now.isoformat())
    erasure_notes.remember_backup(settings, path)
    erasure_notes.leave_notes(settings)
    return path


def _write(settings: Settings, file: IO[bytes], now: datetime) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        write_manifest(archive, Manifest(now, warehouse.series(settings), list(known_migrations())))
        # In this order, whatever a part refers to is in a later part, and as new or newer.
        warehouse.save_warehouse(settings, archive)
        save_landing_zone(settings, archive)
        save_files(settings, archive)
