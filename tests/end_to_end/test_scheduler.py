"""`reelpulse up`, with its own embedded servers and the real scheduler."""

from datetime import UTC, datetime, timedelta

import httpx
import msgspec
import psutil
import pytest

from portal.addresses import site_url
from reelpulse.runs.history import latest_run
from reelpulse.services import airflow
from reelpulse.services.daemon import family_of
from reelpulse.services.home import running_daemons
from storage.connections import transaction
from storage.settings import Settings
from storage.vault import read_vault
from tests.cli import eventually, reelpulse, rows


@pytest.fixture
def settings(home):
    yield Settings()
    reelpulse("down")


def processes_of(settings):
    return [member for one in running_daemons(settings) for member in family_of(one.process())]


def finished_run(settings, moment):
    run = latest_run(settings)
    is_wanted = run and run.run_id == f"scheduled__{moment.isoformat()}"
    return run if is_wanted and run.state in {"success", "failed"} else None


def mail_run_after_publishing(settings):
    with transaction(settings, airflow.database_login(settings)) as work:
        work.execute("""
            select state from dag_run
            where dag_id = 'mail' and run_type = 'asset_triggered' and end_date is not null
        """)
        return work.fetchone()


def test_the_scheduler_runs_the_night_by_itself(settings, tmp_path, monkeypatch):
    (tmp_path / "夜市.csv").write_text("text,posted_at\n看饿了,2025-03-01\n太贵了吧,\n", "utf-8")
    reelpulse("members", "add-admin", "admin@example.com", input="quiet river 77\n")
    reelpulse("import", tmp_path / "夜市.csv")
    due = (datetime.now(UTC) + timedelta(seconds=100)).replace(second=0, microsecond=0)
    local = due.astimezone(settings.timezone)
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

    assert httpx.get(f"{airflow.ui_url(settings)}/api/v2/dags", trust_env=False).status_code == 401
    processes = processes_of(settings)
    pids = {process.pid for process in processes}
    listening = [c for c in psutil.net_connections() if c.pid in pids and c.status == "LISTEN"]
    assert len(listening) >= 3
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}

    vault = msgspec.structs.astuple(read_vault(settings))
    logs = [*settings.home.rglob("*.log"), *(settings.home / "dbt").rglob("*.json")]
    exposed = [" ".join(p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"])]
    exposed += [path.read_text(errors="replace") for path in logs]
    for secret in (value for value in vault if isinstance(value, str)):
        assert not any(secret in text for text in exposed)
    assert settings.home.stat().st_mode & 0o077 == 0

    reelpulse("down")
    _, alive = psutil.wait_procs(processes, timeout=10)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
