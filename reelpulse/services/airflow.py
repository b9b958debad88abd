"""Airflow's configuration, and its three long-running processes."""

import json
import os
import sys
from importlib import resources
from urllib.parse import urlsplit
from urllib.request import getproxies

from reelpulse.services.daemon import Daemon, is_listening
from storage.connections import LOOPBACK, airflow_login, local_url, sqlalchemy_url
from storage.drafts import write_private
from storage.settings import Settings
from storage.vault import read_vault

ADMIN = "admin"
# The variables of another Airflow or dbt project on this machine must not steer ours.
_OTHERS = ("AIRFLOW", "DBT_")
API_SERVER, DAG_PROCESSOR, SCHEDULER = "airflow-ui", "airflow-parser", "airflow-scheduler"


def ui_url(settings: Settings) -> str:
    return local_url(settings, API_SERVER)


def command(*arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", "airflow", *arguments]


def environment(settings: Settings) -> dict[str, str]:
    """Variables for any Airflow process. Secrets travel here, never on a command line."""
    vault, folder = read_vault(settings), settings.folder("airflow")
    master_url = settings.master_url or ui_url(settings)
    options = {
        "core__dags_folder": resources.files("dags"),
        "core__dags_are_paused_at_creation": False,
        "core__load_examples": False,
        "core__parallelism": settings.crawl_shards + 1,
        "core__execution_api_server_url": f"{master_url.rstrip('/')}/execution/",
        "core__simple_auth_manager_users": f"{ADMIN}:admin",
        "core__simple_auth_manager_passwords_file": folder / "passwords.json",
        "database__sql_alchemy_conn": sqlalchemy_url(airflow_login(settings)),
        "api__base_url": ui_url(settings),
        "api__instance_name": "Reelpulse",
        "api__secret_key": vault.airflow_signing_key,
        "api_auth__jwt_secret": vault.airflow_signing_key,
        "dag_processor__min_file_process_interval": 600,
        "dag_processor__parsing_processes": 1,
        "logging__base_log_folder": settings.folder("logs", "tasks"),
        # airflow.cfg holds these as whole paths, which would outlast a move or a restore.
        "core__plugins_folder": folder / "plugins",
        "logging__dag_processor_child_process_log_directory": settings.folder("logs", "parser"),
        "logging__file_task_handler_new_file_permissions": "0o600",
        "logging__file_task_handler_new_folder_permissions": "0o700",
        "logging__colored_console_log": False,
        "logging__uvicorn_logging_level": "WARNING",
    }
    if settings.broker_url:
        # The first is the default, so everything but the crawl stays on the master.
        options["core__executor"] = "LocalExecutor,CeleryExecutor"
        options["celery__broker_url"] = settings.broker_url.get_secret_value()
        options["celery__sync_parallelism"] = 1
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(_OTHERS)},
        **dict.fromkeys(("no_proxy", "NO_PROXY"), _unproxied_hosts(master_url)),
        **{f"AIRFLOW__{name.upper()}": str(value) for name, value in options.items()},
        "AIRFLOW_HOME": str(folder),
        "REELPULSE_HOME": str(settings.home),
        "DO_NOT_TRACK": "1",
    }


def daemons(settings: Settings) -> list[Daemon]:
    return [Daemon(settings, name) for name in (SCHEDULER, DAG_PROCESSOR, API_SERVER)]


def is_scheduling(settings: Settings) -> bool:
    return Daemon(settings, SCHEDULER).is_running()


def start(settings: Settings) -> None:
    """Start whichever processes are not running. Airflow's database must be ready."""
    scheduler, dag_processor, api_server = daemons(settings)

    def launch(daemon: Daemon, *arguments: str) -> None:
        if not daemon.is_running():
            daemon.start(command(*arguments), env=environment(settings), cwd=settings.home)

    if not api_server.is_running():
        # The scheduler tells its tasks where the API is, and the port may move.
        scheduler.stop()
        passwords = {ADMIN: read_vault(settings).airflow_password}
        write_private(settings.folder("airflow") / "passwords.json", json.dumps(passwords).encode())
        port = api_server.claim_port()
        launch(api_server, "api-server", f"--host={settings.listen_host}", f"--port={port}")
        api_server.wait_until(lambda: is_listening(port))
    launch(dag_processor, "dag-processor")
    # The log server would listen on every interface.
    launch(scheduler, "scheduler", "--skip-serve-logs")


def _unproxied_hosts(master_url: str) -> str:
    """A proxy is for the way out. It could not reach our API, and must not see tasks' tokens."""
    own = getproxies().get("no")
    hosts = (own, LOOPBACK, urlsplit(master_url).hostname)
    return "*" if own == "*" else ",".join(filter(None, hosts))
