"""How the last night went, and the stages that follow it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from croniter import croniter_range

from reelpulse.health.finding import Finding
from reelpulse.runs.follow import INTERRUPTED, failure_of
from reelpulse.runs.history import UNFINISHED, is_paused, last_collected_at, latest_run
from reelpulse.runs.lock import is_run_locked
from reelpulse.runs.optional import OPTIONAL_STAGES, why_skipped
from reelpulse.services import airflow
from storage.connections import select
from storage.settings import Settings

# A night that is this late has been missed.
_GRACE = timedelta(hours=1)
_MOST_COUNTED_NIGHTS = 999
# The DAGs that keep their own schedule.
_CHORES = ("mail", "exchange", "training", "topic_knowledge")


def last_run(settings: Settings) -> Finding:
    if (run := latest_run(settings)) is None:
        return Finding("last run", "none", "Start one with `reelpulse run`.")
    finding = _outcome(settings, "last run", run)
    if finding.state == "success" and (count := _nights_missed(settings)):
        cure = "Unpause the nightly DAG" if is_paused(settings) else "`reelpulse up` catches up"
        return Finding("last run", "late", f"{finding.detail} Nights missed: {count}. {cure}.")
    return finding


def optional_stages(settings: Settings) -> Iterator[Finding]:
    for stage in OPTIONAL_STAGES:
        if reason := why_skipped(stage):
            yield Finding(stage, "skipped", reason)
        elif run := latest_run(settings, dag_id=stage):
            yield _outcome(settings, stage, run)
        else:
            yield Finding(stage, "none", "It follows the next night.")


def failed_chores(settings: Settings) -> Iterator[Finding]:
    for dag_id in _CHORES:
        if (run := latest_run(settings, dag_id=dag_id)) and run.state == "failed":
            yield Finding(f"{dag_id} DAG", "failed", failure_of(settings, run.run_id))


def held_batches(settings: Settings) -> Finding:
    held = select(settings, "select batch_id from raw.batches where status = 'held' order by 1")
    if not held:
        return Finding("gates", "ok")
    batch_ids = ", ".join(str(row.batch_id) for row in held)
    return Finding("gates", "holding", f"Batch {batch_ids}: see `reelpulse batches list`.")


def coverage(settings: Settings) -> Finding:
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
    detail = ", ".join(f"{row.video_count} {row.outcome}" for row in outcomes)
    if all(row.outcome in {"complete", "closed", "gone"} for row in outcomes):
        return Finding("coverage", "complete", detail)
    return Finding("coverage", "partial", f"{detail}: fct_crawl_coverage.detail says why.")


def _outcome(settings: Settings, part: str, run: Any) -> Finding:
    if run.state == "failed":
        return Finding(part, "failed", failure_of(settings, run.run_id))
    if run.state in UNFINISHED and not (airflow.is_scheduling(settings) or is_run_locked(settings)):
        return Finding(part, "failed", INTERRUPTED)
    return Finding(part, run.state, run.start_date and f"Started {run.start_date:%Y-%m-%d %H:%M}.")


def _nights_missed(settings: Settings) -> int:
    start = last_collected_at(settings).astimezone(settings.timezone)
    end = datetime.now(settings.timezone) - _GRACE
    due = croniter_range(start, end, settings.schedule, exclude_ends=True) if start < end else ()
    return len(list(islice(due, _MOST_COUNTED_NIGHTS)))
