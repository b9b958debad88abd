"""Asks a running Airflow for a run, through its REST API."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from reelpulse.services import airflow
from storage.settings import Settings
from storage.vault import read_vault

_RUNS = "/api/v2/dags/{}/dagRuns"


@contextmanager
def signed_in(settings: Settings) -> Iterator[httpx.Client]:
    login = {"username": airflow.ADMIN, "password": read_vault(settings).airflow_password}
    with httpx.Client(base_url=airflow.ui_url(settings), trust_env=False, timeout=60) as api:
        token = api.post("/auth/token", json=login).raise_for_status().json()["access_token"]
        api.headers["Authorization"] = f"Bearer {token}"
        yield api


def has_queued_run(api: httpx.Client, dag_id: str) -> bool:
    answer = api.get(_RUNS.format(dag_id), params={"state": "queued"}).raise_for_status()
    return bool(answer.json()["dag_runs"])


def trigger(api: httpx.Client, dag_id: str, conf: dict[str, Any]) -> None:
    api.post(_RUNS.format(dag_id), json={"logical_date": None, "conf": conf}).raise_for_status()
