"""Lands users' files, one batch a file."""

import gc
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from crawlers.importers.fields import FileContext
from crawlers.importers.history import ID_FIELDS, History
from crawlers.importers.options import ImportOptions
from crawlers.importers.reading import read_chunks
from crawlers.importers.reconciling import Reconciled
from crawlers.importers.spool import Spool
from crawlers.importers.summary import Summary
from storage.errors import ReelpulseError
from storage.landing import LandingZone, Page
from storage.masking import Pseudonyms, storable
from storage.settings import Settings

Progress = Callable[[Summary], None]


def import_file(settings: Settings, path: Path, options: ImportOptions | None = None) -> Summary:
    """Land one file. The stores must be running."""
    with LandingZone(settings) as zone:
        return Importer(settings, zone).run(path, options or ImportOptions())


class Importer:
    """Without a landing zone, it reads files and lands nothing."""

    def __init__(self, settings: Settings, zone: LandingZone | None) -> None:
        self._settings = settings
        self._zone = zone
        self._history = History(settings, zone) if zone else None
        self._author_key = Pseudonyms(settings).author_key

    def run(self, path: Path, options: ImportOptions, progress: Progress | None = None) -> Summary:
        """Import a file whole, or raise and leave nothing of it."""
        summary = Summary(path)
        with _without_cycle_checks(), self._spooled(options, summary, progress) as spool:
            records = Reconciled(spool, summary, self._history)
            if not summary.videos and summary.refused:
                causes = "; ".join(list(summary.refusal_lines())[:3])
                raise ReelpulseError(f"{path}: every row was refused: {causes}.")
            if self._zone and self._history and summary.videos:
                self._land(self._zone, self._history, records)
        return summary

    @contextmanager
    def _spooled(
        self, options: ImportOptions, summary: Summary, progress: Progress | None
    ) -> Iterator[Spool]:
        context = FileContext(summary.path, options, self._settings.timezone, self._author_key)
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
        source = storable(str(summary.path.absolute()))
        batch = zone.open_batch("import", source, datetime.now(self._settings.timezone).date())
        try:
            for page in _pages(records, source):
                zone.land(batch, page)
            zone.seal(batch)
        except BaseException:
            zone.undo(batch.batch_id)
            raise
        summary.batch_id = batch.batch_id
        history.add(batch.batch_id, is_loaded=False)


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
    context = {"digest": records.spool.digest.hexdigest(), "is_undated": records.is_undated}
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
