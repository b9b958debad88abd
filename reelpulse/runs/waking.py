"""Starts a DAG for the members' site, which may not import Airflow and must not wait for it."""

import logging
import threading

import httpx

from reelpulse.runs.api import has_queued_run, signed_in, trigger
from reelpulse.services import airflow
from reelpulse.services.daemon import Daemon
from storage.settings import Settings

log = logging.getLogger(__name__)


def wake(settings: Settings, dag_id: str) -> None:
    """If Airflow is down, the DAG's next scheduled run finds the work."""
    if Daemon(settings, airflow.API_SERVER).is_running():
        threading.Thread(target=_trigger_once, args=(settings, dag_id)).start()


def _trigger_once(settings: Settings, dag_id: str) -> None:
    try:
        with signed_in(settings) as api:
            if not has_queued_run(api, dag_id):
                trigger(api, dag_id, {})
    except httpx.HTTPError as error:
        log.warning("The %s DAG was not started (%s): it runs on its schedule.", dag_id, error)
