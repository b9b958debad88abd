"""All the processes of one home, together."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from reelpulse.services import airflow, mongodb, portal, postgres, superset
from reelpulse.services.daemon import Daemon
from storage.errors import ReelpulseError
from storage.settings import Settings


def running_daemons(settings: Settings) -> list[Daemon]:
    return [daemon for tier in _tiers(settings) for daemon in tier if daemon.is_running()]


def stop_everything(settings: Settings) -> None:
    with ThreadPoolExecutor() as pool:
        for tier in _tiers(settings):
            list(pool.map(Daemon.stop, tier))


def supervise(daemons: list[Daemon]) -> None:
    """Wait for a signal to stop. Fail if a process ends, so that whoever runs us starts again."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    while not (ended := [daemon for daemon in daemons if not daemon.is_running()]):
        time.sleep(1)
    raise ReelpulseError(f"{ended[0].name} stopped: see {ended[0].log_path}.")


def _tiers(settings: Settings) -> list[list[Daemon]]:
    """In stopping order: each tier needs those after it."""
    scheduler, dag_processor, api_server = airflow.daemons(settings)
    return [
        [scheduler, dag_processor, superset.daemon(settings), portal.daemon(settings)],
        [api_server],
        [postgres.daemon(settings), mongodb.daemon(settings)],
    ]
