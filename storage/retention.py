"""Applies the limits on how long pages, viewers' words, logs and runs are kept."""

import os
import shutil
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import msgspec

from storage.compaction import COMPACTED, Parser, compacted, has_words, rows_of, without
from storage.connections import airflow_login, transaction
from storage.drafts import discard_abandoned_drafts
from storage.landing import Batch, LandingZone, Page
from storage.records import Refusal
from storage.rewriting import POST_TABLES, rewriting_lock, withdraw
from storage.runs import has_airflow_history
from storage.settings import Settings

# An import that has been open for this long was killed, and no run will ever load it.
ABANDONED_DAYS = 7

# A run takes its tasks with it. The scheduler and `reelpulse status` need each DAG's newest.
_TRIM_AIRFLOW = """
    delete from dag_run where end_date < %(oldest)s
        and id not in (select max(id) from dag_run group by dag_id, run_type);
    delete from asset_event where timestamp < %(oldest)s;
    delete from job where latest_heartbeat < %(oldest)s;
    delete from log where dttm < %(oldest)s
"""


def expire_texts(settings: Settings, parse: Parser) -> None:
    """Delete the comments and danmaku of old batches. One that was collected again stays."""
    if settings.keep_text_days is None:
        return
    with rewriting_lock(settings), LandingZone(settings) as zone:
        for batch in _older(zone, settings.keep_text_days):
            if batch.is_sealed and not batch.is_wordless:
                _withdraw_words(settings, batch)
                zone.rewrite(batch.batch_id, partial(_wordless, parse=parse))
                zone.mark(batch.batch_id, "is_wordless")


def compact_pages(settings: Settings, parse: Parser) -> None:
    """Replace old crawls' payloads with their records. An import's pages are records already."""
    if settings.keep_page_days is None:
        return
    with LandingZone(settings) as zone:
        for batch in _older(zone, settings.keep_page_days):
            if batch.kind == "crawl" and batch.is_sealed and not batch.is_compacted:
                zone.rewrite(batch.batch_id, partial(_compact, parse=parse))
                zone.mark(batch.batch_id, "is_compacted")


def discard_leftovers(settings: Settings) -> None:
    """Delete what was left by an import, an undoing or a file's writer that was killed."""
    with LandingZone(settings) as zone:
        for batch in _older(zone, ABANDONED_DAYS):
            if batch.kind == "import" and not batch.is_sealed:
                zone.mark(batch.batch_id, "is_undone")
        zone.delete_undone_pages()
    for folder, _, _ in os.walk(settings.home):
        discard_abandoned_drafts(Path(folder))


def trim_airflow_history(settings: Settings) -> None:
    """Runs are kept for as long as their logs."""
    if has_airflow_history(settings):
        oldest = datetime.now(UTC) - timedelta(days=settings.keep_log_days)
        with transaction(settings, airflow_login(settings)) as work:
            work.execute(_TRIM_AIRFLOW, {"oldest": oldest})


def trim_logs(settings: Settings) -> None:
    """Move the servers' logs into a folder for today, and delete the logs that are too old."""
    logs, now = settings.folder("logs"), datetime.now(settings.timezone)
    for log in logs.glob("*.log"):
        if log.stat().st_size:
            shelved = settings.folder("logs", "earlier", str(now.date())) / log.name
            with log.open("r+b") as lines, shelved.open("ab") as shelf:
                shutil.copyfileobj(lines, shelf)
                lines.truncate(0)  # Its server keeps it open, and appends.
    oldest = (now - timedelta(days=settings.keep_log_days)).timestamp()
    # Deepest first. A folder's age is read before deleting its files makes it new.
    aged = [path for path in logs.glob("*/**/*") if path.lstat().st_mtime < oldest]
    for path in sorted(aged, reverse=True):
        if path.is_symlink() or not path.is_dir():
            path.unlink()
        elif not any(path.iterdir()):
            path.rmdir()


def _older(zone: LandingZone, days: int) -> list[Batch]:
    limit = datetime.now(UTC) - timedelta(days=days)
    return [batch for batch in zone.batches() if batch.opened_at < limit and not batch.is_undone]


def _withdraw_words(settings: Settings, batch: Batch) -> None:
    with transaction(settings) as work:
        parameters = {"batch_id": batch.batch_id}
        for entity in POST_TABLES:
            withdraw(work, entity, "batch_id = %(batch_id)s", parameters)
        work.execute(
            "update raw.quarantine set content = null where batch_id = %(batch_id)s", parameters
        )


def _wordless(page: Page, parse: Parser) -> Page:
    rows = list(rows_of(page, parse))
    if any(map(has_words, rows)):
        page = compacted(page, without(rows, has_words))
    # With the file's digest, importing it again would be taken for a repeat and land nothing.
    context = {name: value for name, value in page.context.items() if name != "digest"}
    return page if context == page.context else msgspec.structs.replace(page, context=context)


def _compact(page: Page, parse: Parser) -> Page:
    rows = list(rows_of(page, parse))
    # What a parser could not read is kept whole, for a better one.
    is_kept = page.kind == COMPACTED or any(isinstance(row, Refusal) for row in rows)
    return page if is_kept else compacted(page, rows)
