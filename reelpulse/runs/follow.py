"""Shows a run's progress, and turns a red run into an error."""

import time
import uuid
from typing import Any

from crawlers.source_health import unread_sources
from reelpulse.output import stderr
from reelpulse.runs.history import latest_run
from reelpulse.runs.launch import Launcher
from storage.errors import ReelpulseError
from storage.runs import gate_warnings, last_failure
from storage.settings import Settings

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
}


def run_night(settings: Settings, launcher: Launcher, **conf: Any) -> None:
    request = uuid.uuid4().hex
    launcher.launch({**conf, "request": request})
    shown = None
    with stderr.status("Starting the run") as spinner:
        while (run := latest_run(settings, request)) is None or run.state in {"queued", "running"}:
            launcher.check_alive()
            if run and (activity := _ACTIVITIES.get(run.running_task, shown)) != shown:
                shown = activity
                spinner.update(activity)
                if not stderr.is_terminal:
                    stderr.print(f"  {activity}")
            time.sleep(_POLL_SECONDS)
    for warning in (*unread_sources(settings), *gate_warnings(settings, run.run_id)):
        stderr.print(f"Warning: {warning}")
    if run.state != "success":
        raise ReelpulseError(failure_of(settings, run.run_id))


def failure_of(settings: Settings, run_id: str) -> str:
    interrupted = "The run was interrupted. Nothing is lost: start another."
    return last_failure(settings, run_id) or interrupted
