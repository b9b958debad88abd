"""`reelpulse up`, with its own embedded servers and the real scheduler."""

from datetime import UTC, datetime, timedelta

import httpx
import psutil
import pytest
from pymongo import MongoClient
from pymongo.errors import OperationFailure

from portal.addresses import site_url
from reelpulse.runs.history import latest_run
from reelpulse.runs.waking import wake
from reelpulse.services import airflow
from storage.connections import (
    LOOPBACK,
    airflow_login,
    analyst_login,
    connect,
    owner_login,
    portal_login,
    transaction,
)
from storage.errors import StoreUnavailableError
from storage.settings import Settings
from storage.vault import read_vault
from tests import exposure
from tests.cli import eventually, reelpulse, rows
from tests.traces import tables_as_text


@pytest.fixture
def settings(home):
    yield Settings()
    reelpulse("down")


def finished_run(settings, moment):
    run = latest_run(settings)
    is_wanted = run and run.run_id == f"scheduled__{moment.isoformat()}"
    return run if is_wanted and run.state in {"success", "failed"} else None


def mail_run_after_publishing(settings):
    with transaction(settings, airflow_login(settings)) as work:
        work.execute("""
            select state from dag_run
            where dag_id = 'mail' and run_type = 'asset_triggered' and end_date is not null
        """)
        return work.fetchone()


def every_port_is_on_loopback_and_asks_for_a_password(settings):
    exposure.assert_listens_only_on_loopback(settings, "postgres", "mongodb", "airflow-ui", "site")

    ports = read_vault(settings).ports
    for login in (owner_login, analyst_login, portal_login):
        with pytest.raises(StoreUnavailableError, match="password"):
            connect({**login(settings), "password": ""})
    with MongoClient(LOOPBACK, ports["mongodb"]) as stranger, pytest.raises(OperationFailure):
        stranger.reelpulse.pages.find_one()
    assert httpx.get(f"{airflow.ui_url(settings)}/api/v2/dags", trust_env=False).status_code == 401
    assert "/sign-in/" in httpx.get(site_url(settings), trust_env=False).headers["location"]


def no_secret_is_exposed(settings):
    exposure.assert_secrets_are_only_in_private_files(settings, "airflow/passwords.json")
    in_airflow = tables_as_text(settings, airflow_login(settings))
    assert "op_kwargs" in in_airflow["public.rtif_v2"]  # The tasks' rendered fields.
    assert not any(secret in str(in_airflow) for secret in exposure.secrets_of(settings))


def finished_manual_run(settings, dag_id):
    query = """
        select state from dag_run
        where dag_id = %s and run_type = 'manual' and state in ('success', 'failed')
    """
    with transaction(settings, airflow_login(settings)) as work:
        work.execute(query, [dag_id])
        return work.fetchone()


def test_the_scheduler_runs_the_night_by_itself(settings, tmp_path, monkeypatch):
    (tmp_path / "夜市.csv").write_text("text,posted_at\n看饿了,2025-03-01\n太贵了吧,\n", "utf-8")
    reelpulse("members", "add-admin", "admin@example.com", input="quiet river 77\n")
    reelpulse("import", tmp_path / "夜市.csv")
    due = (datetime.now(UTC) + timedelta(seconds=100)).replace(second=0, microsecond=0)
    local = due.astimezone(settings.timezone)
    for name, secret in exposure.OWN_SECRETS.items():
        monkeypatch.setenv(name, secret)
    monkeypatch.setenv("REELPULSE_SCHEDULE", f"{local.minute} {local.hour} * * *")

    reelpulse("up")

    assert eventually(lambda: finished_run(settings, due)).state == "success"
    assert rows("sql", "select count(sentiment) from fct_comments") == [{"count": 2}]
    states = {row["part"]: row["state"] for row in rows("status")}
    assert states.items() >= {"postgres": "up", "airflow": "up", "last run": "success"}.items()

    assert httpx.get(f"{site_url(settings)}/sign-in/", trust_env=False).status_code == 200
    assert eventually(lambda: mail_run_after_publishing(settings)).state == "success"
    assert [mail["subject"] for mail in rows("members", "outbox")] == [
        "Your videos up to 2025-03-01"
    ]

    # With the scheduler up, `run` goes through it.
    reelpulse("run")
    assert latest_run(settings).run_id.startswith("manual__")

    # As the site does after an upload.
    wake(settings, "exchange")
    assert eventually(lambda: finished_manual_run(settings, "exchange")).state == "success"

    processes = exposure.processes_of(settings)
    every_port_is_on_loopback_and_asks_for_a_password(settings)
    no_secret_is_exposed(settings)

    reelpulse("down")
    _, alive = psutil.wait_procs(processes, timeout=10)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
