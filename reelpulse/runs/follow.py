"""Shows a run's progress, and turns a red run into an error."""

import time
import uuid
from typing import Any

from crawlers.source_health import unread_sources
from reelpulse.output import stderr
from reelpulse.runs.history import UNFINISHED, latest_run
from reelpulse.runs.launch import NOTHING_LOST, Launcher
from reelpulse.runs.optional import OPTIONAL_STAGES, why_skipped
from reelpulse.services.stores import stopped_stores
from storage.errors import ReelpulseError, StoreUnavailableError
from storage.runs import gate_warnings, last_failure
from storage.settings import Settings

INTERRUPTED = f"The run was interrupted. {NOTHING_LOST}"

_POLL_SECONDS = 0.25
_ACTIVITIES = {
    "crawl": "Crawling",
    "load": "Loading",
    "load_gate": "Checking the new batches",
    "build_staging": "Merging observations",
    "score": "Scoring texts",
    "score_gate": "Checking the scores",
    "build_marts": "Building the marts",
    "marts_gate": "Checking the marts",
    "publish": "Publishing",
    "tidy": "Tidying up",
    "find_duplicates": "Looking for re-uploads",
    "link_videos": "Linking topics",
    "score_pictures": "Reading pictures",
    "challenge_model": "Training on the labels",
}


def run_night(settings: Settings, launcher: Launcher, **conf: Any) -> None:
    run = run_dag(settings, launcher, "nightly", conf)
    for warning in (*unread_sources(settings), *gate_warnings(settings, run.run_id)):
        stderr.print(f"Warning: {warning}")
    if run.state != "success":
        raise ReelpulseError(failure_of(settings, run.run_id))


def run_optional_stages(settings: Settings, launcher: Launcher) -> None:
    """The night is published whatever becomes of these, so a failure is only a warning."""
    if launcher.is_scheduler:
        stderr.print("Re-uploads, topics and pictures follow: see `reelpulse status`.")
        return
    for stage in OPTIONAL_STAGES:
        if reason := why_skipped(stage):
            stderr.print(f"  Skipped {stage}. {reason}")
        else:
            run_or_warn(settings, launcher, stage)


def run_or_warn(settings: Settings, launcher: Launcher, dag_id: str) -> None:
    if (run := run_dag(settings, launcher, dag_id, {})).state != "success":
        stderr.print(f"Warning: {dag_id} failed. {failure_of(settings, run.run_id)}")


def failure_of(settings: Settings, run_id: str) -> str:
    return last_failure(settings, run_id) or INTERRUPTED


def run_dag(settings: Settings, launcher: Launcher, dag_id: str, conf: dict[str, Any]) -> Any:
    request = uuid.uuid4().hex
    launcher.launch(dag_id, {**conf, "request": request})
    try:
        return _await_end(settings, launcher, dag_id, request)
    except StoreUnavailableError:
        _require_stores(settings)
        raise ReelpulseError(f"postgres stopped answering. {NOTHING_LOST}") from None


def _await_end(settings: Settings, launcher: Launcher, dag_id: str, request: str) -> Any:
    shown = None
    with stderr.status("Starting the run") as spinner:
        while (run := latest_run(settings, request, dag_id)) is None or run.state in UNFINISHED:
            _require_stores(settings)
            launcher.check_alive()
            if run and (activity := _ACTIVITIES.get(run.running_task, shown)) != shown:
                shown = activity
                spinner.update(activity)
                if not stderr.is_terminal:
                    stderr.print(f"  {activity}")
            time.sleep(_POLL_SECONDS)
    _require_stores(settings)
    return run


def _require_stores(settings: Settings) -> None:
    """No retry starts a server, so waiting for the tasks to give up would only take minutes."""
    for store in stopped_stores(settings):
        raise ReelpulseError(f"{store.name} stopped (see {store.log_path}). {NOTHING_LOST}")
