"""What `reelpulse status` reports: each part, its state, and what to do about it."""

import shutil
from collections.abc import Iterator
from typing import NamedTuple

from pymongo.errors import PyMongoError

from crawlers.source_health import unread_sources
from portal.addresses import site_url
from reelpulse.runs.follow import failure_of
from reelpulse.runs.history import latest_run
from reelpulse.services import airflow, mongodb, portal, postgres, superset
from storage.connections import analyst_login, mongo_client, select
from storage.errors import ReelpulseError
from storage.settings import Settings

_LOW_DISK_BYTES = 2 * 10**9
_START_IT = "Start it with `reelpulse up`."


class Finding(NamedTuple):
    part: str
    state: str
    detail: str | None = None


def findings(settings: Settings) -> Iterator[Finding]:
    yield (warehouse := _postgres(settings))
    yield (landing_zone := _mongodb(settings))
    yield _airflow(settings)
    yield _superset(settings)
    yield _site(settings)
    if warehouse.state == "up":
        yield _last_run(settings)
        yield _held_batches(settings)
        yield _coverage(settings)
        if landing_zone.state == "up":
            yield from (Finding("source", "unread", line) for line in unread_sources(settings))
        yield _mail(settings)
    free_bytes = shutil.disk_usage(settings.folder()).free
    state = "low" if free_bytes < _LOW_DISK_BYTES else "ok"
    yield Finding("disk", state, f"{free_bytes / 10**9:.1f} GB free for {settings.home}")


def _postgres(settings: Settings) -> Finding:
    if settings.postgres_url is None and not postgres.daemon(settings).is_running():
        return Finding("postgres", "down", _START_IT)
    try:
        (schema,) = select(settings, "select to_regclass('raw.batches') as ledger")
    except ReelpulseError as error:
        return Finding("postgres", "down", str(error))
    if schema.ledger is None:
        return Finding("postgres", "empty", "Set it up with `reelpulse up`.")
    address = "postgresql://{user}@{host}:{port}/{dbname}".format(**analyst_login(settings))
    return Finding("postgres", "up", address)


def _mongodb(settings: Settings) -> Finding:
    if settings.mongo_url is None and not mongodb.daemon(settings).is_running():
        return Finding("mongodb", "down", _START_IT)
    try:
        with mongo_client(settings) as client:
            client.admin.command("ping")
    except PyMongoError as error:
        return Finding("mongodb", "down", f"{type(error).__name__}: check mongo_url.")
    return Finding("mongodb", "up")


def _airflow(settings: Settings) -> Finding:
    if all(daemon.is_running() for daemon in airflow.daemons(settings)):
        return Finding("airflow", "up", airflow.ui_url(settings))
    return Finding("airflow", "down", f"No night will run by itself. {_START_IT}")


def _superset(settings: Settings) -> Finding:
    if superset.daemon(settings).is_running():
        return Finding("superset", "up", superset.url(settings))
    return Finding("superset", "down", "Start it with `reelpulse dashboards`.")


def _site(settings: Settings) -> Finding:
    if portal.daemon(settings).is_running():
        return Finding("site", "up", site_url(settings))
    return Finding("site", "down", _START_IT)


def _mail(settings: Settings) -> Finding:
    # The site makes its tables when it first starts.
    (outbox,) = select(settings, "select to_regclass('app.portal_mail') as name")
    unsent = "select last_error from app.portal_mail where sent_at is null order by queued_at"
    errors = [row.last_error for row in select(settings, unsent)] if outbox.name else []
    waiting = f"{len(errors)} in `reelpulse members outbox`."
    if not settings.smtp_host:
        return Finding("mail", "outbox", f"No smtp_host is set, so mail is kept here: {waiting}")
    if error := next(filter(None, reversed(errors)), None):
        return Finding("mail", "failing", f"{error}: {waiting}")
    return Finding("mail", "ok", waiting if errors else f"Through {settings.smtp_host}.")


def _last_run(settings: Settings) -> Finding:
    if (run := latest_run(settings)) is None:
        return Finding("last run", "none", "Start one with `reelpulse run`.")
    started = f"Started {run.start_date:%Y-%m-%d %H:%M}." if run.start_date else None
    if run.state == "failed":
        return Finding("last run", "failed", failure_of(settings, run.run_id))
    return Finding("last run", run.state, started)


def _held_batches(settings: Settings) -> Finding:
    held = select(settings, "select batch_id from raw.batches where status = 'held' order by 1")
    if not held:
        return Finding("gates", "ok")
    batch_ids = ", ".join(str(row.batch_id) for row in held)
    return Finding("gates", "holding", f"Batch {batch_ids}: see `reelpulse batches list`.")


def _coverage(settings: Settings) -> Finding:
    outcomes = select(
        settings,
        """
        select outcome, count(*) as video_count from marts.fct_crawl_coverage
        where run_id = (
            select run_id from marts.fct_crawl_coverage order by crawled_at desc limit 1
        )
        group by outcome order by video_count desc, outcome
        """,
    )
    if not outcomes:
        return Finding("coverage", "none", "Follow something with `reelpulse watch add`.")
    is_whole = all(row.outcome in {"complete", "closed", "gone"} for row in outcomes)
    detail = ", ".join(f"{row.video_count} {row.outcome}" for row in outcomes)
    return Finding("coverage", "complete" if is_whole else "partial", detail)
