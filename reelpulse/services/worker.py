"""A crawl worker: Airflow's own Celery worker, with this home's settings."""

import os

from reelpulse.services import airflow
from reelpulse.services.stores import check_hash_key
from storage.errors import ReelpulseError
from storage.settings import Settings

_NEEDED = ("broker_url", "master_url", "mongo_url", "postgres_url")


def become_worker(settings: Settings, browser_count: int) -> None:
    """Replace this process, so that signals reach Celery itself."""
    if missing := [name for name in _NEEDED if getattr(settings, name) is None]:
        raise ReelpulseError(f"A worker needs {', '.join(missing)}: see docs/deployment.md.")
    check_hash_key(settings)
    command = airflow.command(
        "celery",
        "worker",
        f"--concurrency={browser_count}",
        # The log server would listen on every interface.
        "--skip-serve-logs",
        "--without-gossip",
        "--without-mingle",
    )
    os.execve(command[0], command, airflow.environment(settings))
