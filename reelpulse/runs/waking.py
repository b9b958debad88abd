"""Starts a DAG for the members' site, which may not import Airflow and must not wait for it."""

import logging
import threading

import httpx

from reelpulse.services import airflow
from reelpulse.services.daemon import Daemon
from storage.settings import Settings
from storage.vault import read_vault

log = logging.getLogger(__name__)


def wake(settings: Settings, dag_id: str) -> None:
    """If Airflow is down, the DAG's next scheduled run finds the work."""
    if Daemon(settings, airflow.API_SERVER).is_running():
        threading.Thread(target=_trigger, args=(settings, dag_id)).start()


def _trigger(settings: Settings, dag_id: str) -> None:
    login = {"username": airflow.ADMIN, "password": read_vault(settings).airflow_password}
    runs = f"/api/v2/dags/{dag_id}/dagRuns"
    try:
        with httpx.Client(base_url=airflow.ui_url(settings), trust_env=False, timeout=60) as api:
            token = api.post("/auth/token", json=login).raise_for_status().json()["access_token"]
            api.headers["Authorization"] = f"Bearer {token}"
            queued = api.get(runs, params={"state": "queued"}).raise_for_status().json()
            if not queued["dag_runs"]:
                api.post(runs, json={"logical_date": None}).raise_for_status()
    except httpx.HTTPError as error:
        log.warning("The %s DAG was not started (%s): it runs on its schedule.", dag_id, error)
