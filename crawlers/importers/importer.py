"""Lands users' files, one batch a file."""

import gc
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from crawlers.importers.fields import FileContext
from crawlers.importers.history import ID_FIELDS, History
from crawlers.importers.media_files import MediaImporter
from crawlers.importers.options import ImportOptions
from crawlers.importers.parsing import parse_page
from crawlers.importers.platforms import bare_name
from crawlers.importers.reading import read_chunks
from crawlers.importers.reconciling import Reconciled
from crawlers.importers.spool import Spool
from crawlers.importers.summary import Summary
from storage.erased import read_erased
from storage.errors import ReelpulseError
from storage.landing import LandingZone, Page
from storage.masking import Pseudonyms, storable
from storage.media import kind_by_name
from storage.settings import Settings

Progress = Callable[[Summary], None]


class Importer:
    """Without a landing zone, it reads files and lands nothing."""

    def __init__(self, settings: Settings, zone: LandingZone | None) -> None:
        self._settings = settings
        self._zone = zone
        self._history = History(settings, zone) if zone else None
        self._author_key = Pseudonyms(settings).author_key
        self._media = MediaImporter(settings, zone)

    def run(self, path: Path, options: ImportOptions, progress: Progress | None = None) -> Summary:
        """Import a file whole, or raise and leave nothing of it."""
        if kind := kind_by_name(path):
            return self._media.run(path, kind, options)
        with _without_cycle_checks(), self._reconciled(path, options, progress) as records:
            summary = records.summary
            if not summary.videos and summary.refused:
                causes = "; ".join(list(summary.refusal_lines())[:3])
                raise ReelpulseError(f"{path}: every row was refused: {causes}.")
            if self._zone and self._history and summary.videos:
                self._land(self._zone, self._history, records)
        return summary

    @contextmanager
    def _reconciled(
        self, path: Path, options: ImportOptions, progress: Progress | None
    ) -> Iterator[Reconciled]:
        """A file that names no video gets its own name, or a longer one if that is another's."""
        for name in self._stand_in_names(path):
            summary = Summary(path)
            with self._spooled(name, options, summary, progress) as spool:
                records = Reconciled(spool, summary, self._history)
                if not self._is_taken(name, summary):
                    yield records
                    return
        raise ReelpulseError(f"{path} has the name of another video's file: add --video.")

    def _stand_in_names(self, path: Path) -> list[str]:
        """As in "comments", "b/comments" and "2024/b/comments". A folder keeps the one it got."""
        parts = [*Path(_folder_of(path)).parts[1:], bare_name(path)]
        names = ["/".join(parts[-count:]) for count in range(1, len(parts) + 1)]
        return [name for name in names if _folder_of(path) in self._users_of(name)] or names

    def _users_of(self, name: str) -> dict[str, int]:
        return dict(self._history.stand_ins.get(name, [])) if self._history else {}

    def _is_taken(self, name: str, summary: Summary) -> bool:
        """A copy or a later export of another folder's file shares most of its rows."""
        users = self._users_of(name)
        if not users or _folder_of(summary.path) in users or not summary.stand_in:
            return False
        shared_count = summary.repeated_count - summary.edited_count
        is_copy = shared_count * 2 > min(summary.kept_count, *users.values())
        return summary.stand_in.video_id == name and not is_copy

    @contextmanager
    def _spooled(
        self, name: str, options: ImportOptions, summary: Summary, progress: Progress | None
    ) -> Iterator[Spool]:
        zone = self._settings.timezone
        context = FileContext(summary.path, options, zone, self._author_key, name)
        with tempfile.TemporaryFile(dir=self._settings.folder("run")) as file:
            spool = Spool(file)
            for chunk in read_chunks(context, summary):
                spool.add(chunk)
                if progress:
                    progress(summary)
            del context  # It remembers every row that had no id.
            yield spool

    def _land(self, zone: LandingZone, history: History, records: Reconciled) -> None:
        summary = records.summary
        if earlier_batch_id := history.batch_of_digest.get(records.spool.digest.hexdigest()):
            summary.notes.append(f"Batch {earlier_batch_id} has the same rows, so none landed.")
            return
        source, erased = storable(str(summary.path.absolute())), read_erased(self._settings)
        with zone.importing(source, datetime.now(self._settings.timezone).date()) as batch:
            for page in _pages(records, source):
                zone.land(batch, erased.sieve(page, parse_page))
        summary.batch_id = batch.batch_id
        history.add(batch.batch_id, is_loaded=False)


def _folder_of(path: Path) -> str:
    return storable(str(path.absolute().parent))


@contextmanager
def _without_cycle_checks() -> Iterator[None]:
    """Rows form no reference cycles, and searching them for some takes a sixth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _pages(records: Reconciled, source: str) -> Iterator[Page]:
    times = records.observation_times()
    summary = records.summary
    context: dict[str, Any] = {
        "digest": records.spool.digest.hexdigest(),
        "is_undated": records.is_undated,
    }
    if stand_in := summary.stand_in:
        context["stand_in"] = [stand_in.video_id, _folder_of(summary.path), summary.kept_count]
    for chunk in records.chunks():
        if chunk.kind in ID_FIELDS:
            own_times, times = times[: len(chunk)], times[len(chunk) :]
            chunk.columns["observed_at"] = own_times.tolist()
        yield Page(
            kind=chunk.kind,
            source=source,
            fetched_at=datetime.now(UTC),
            body=chunk.columns,
            context=context,
        )
