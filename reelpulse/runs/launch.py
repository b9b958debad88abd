"""Starts runs: through the scheduler when it is up, and in a process of our own when it is not."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Protocol

import httpx
import psutil
import psycopg2

from reelpulse.runs.api import signed_in, trigger
from reelpulse.runs.history import fail_abandoned_runs, is_paused
from reelpulse.runs.lock import run_lock
from reelpulse.services import airflow
from reelpulse.services.daemon import PRIVATE_UMASK, family_of, kill_all
from storage.errors import ReelpulseError, StoreUnavailableError
from storage.settings import Settings

NOTHING_LOST = "Nothing is lost: start another run."


class Launcher(Protocol):
    is_scheduler: bool
    """Whether the DAGs that follow a night start by themselves."""

    def launch(self, dag_id: str, conf: dict[str, Any]) -> None: ...

    def check_alive(self) -> None:
        """Raise if a launched run can never end."""


@contextmanager
def launcher(settings: Settings) -> Iterator[Launcher]:
    with run_lock(settings) as lock:
        if not airflow.is_scheduling(settings):
            fail_abandoned_runs(settings)
            with _standalone(settings, lock) as standalone:
                yield standalone
            return
    yield _Scheduled(settings)


def start_scheduler(settings: Settings) -> None:
    with run_lock(settings) as lock:
        was_night_cut_short = False
        if not airflow.is_scheduling(settings):
            was_night_cut_short = fail_abandoned_runs(settings)
            with _standalone(settings, lock):
                pass  # With nothing to run, it only makes Airflow's database ready.
        airflow.start(settings)
        if was_night_cut_short:
            _Scheduled(settings).launch("nightly", {})


class _Scheduled:
    is_scheduler = True

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def launch(self, dag_id: str, conf: dict[str, Any]) -> None:
        try:
            with signed_in(self._settings) as api:
                trigger(api, dag_id, conf)
        except httpx.HTTPError as error:
            cause = str(error).partition("\n")[0]
            raise ReelpulseError(
                f"Airflow did not take the run ({cause}): see `reelpulse status`."
            ) from None

    def check_alive(self) -> None:
        if not all(daemon.is_running() for daemon in airflow.daemons(self._settings)):
            raise ReelpulseError("Part of Airflow has stopped: run `reelpulse up`.")
        if is_paused(self._settings):
            raise ReelpulseError("The nightly DAG is paused: the run starts when you unpause it.")


class _Standalone:
    is_scheduler = False

    def __init__(self, process: "subprocess.Popen[bytes]", log_path: Path) -> None:
        self._process = process
        self._log_path = log_path

    def launch(self, dag_id: str, conf: dict[str, Any]) -> None:
        assert self._process.stdin is not None
        self._process.stdin.write(json.dumps([dag_id, conf]).encode() + b"\n")

    def check_alive(self) -> None:
        if (code := self._process.poll()) is not None:
            fate = "was killed, perhaps for lack of memory" if code == -signal.SIGKILL else "failed"
            raise ReelpulseError(f"The run's process {fate} (see {self._log_path}). {NOTHING_LOST}")


@contextmanager
def _standalone(settings: Settings, lock: IO[bytes]) -> Iterator[_Standalone]:
    log_path = settings.folder("logs") / "run.log"
    with log_path.open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "reelpulse.runs.standalone"],
            env=airflow.environment(settings),
            stdin=subprocess.PIPE,
            bufsize=0,
            stdout=log,
            stderr=log,
            # If we are killed, the run goes on to its end, and keeps others out until then.
            pass_fds=[lock.fileno()],
            start_new_session=True,
            umask=PRIVATE_UMASK,
        )
    standalone = _Standalone(process, log_path)
    try:
        yield standalone
        process.communicate()
        if process.returncode:
            standalone.check_alive()
    finally:
        if process.poll() is None:
            kill_all(family_of(psutil.Process(process.pid)))
        if process.wait():
            with suppress(ProcessLookupError):  # What it had started may outlive it.
                os.killpg(process.pid, signal.SIGKILL)
            with suppress(StoreUnavailableError, psycopg2.Error):  # Then the next run does it.
                fail_abandoned_runs(settings)
