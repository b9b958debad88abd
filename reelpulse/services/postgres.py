"""The embedded PostgreSQL server."""

import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

import psutil

from reelpulse.services.daemon import Daemon, kill_all, wait_for_end
from reelpulse.services.programs import installed_bin
from storage.connections import LOOPBACK, OWNER, connect, create_database, owner_login
from storage.errors import ReelpulseError
from storage.settings import Settings
from storage.vault import read_vault

SERIES = "18"

_CONFIGURATION = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "shared_buffers": "512MB",
    "work_mem": "64MB",
    "maintenance_work_mem": "256MB",
    "max_wal_size": "4GB",
    "random_page_cost": "1.1",
    "jit": "off",
    # A failed statement can hold a password or a viewer's words.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def daemon(settings: Settings) -> Daemon:
    # SIGTERM would wait for every analyst to disconnect.
    return Daemon(settings, "postgres", stop_signal=signal.SIGINT)


def start(settings: Settings) -> None:
    server = daemon(settings)
    if not server.is_running():
        programs = installed_bin(settings, "postgresql", SERIES)
        cluster = settings.home / "postgres"
        if not cluster.exists():
            _create_cluster(settings, programs, cluster)
        _clear_remains(cluster)
        options = {**_CONFIGURATION, "port": server.claim_port()}
        flags = [f"--{name}={value}" for name, value in options.items()]
        server.start([programs / "postgres", *flags], **_inside(cluster))
    server.wait_until(lambda: _accepts_connections(settings))
    create_database({**owner_login(settings), "dbname": "postgres"}, OWNER)


def _clear_remains(cluster: Path) -> None:
    """A query outlives a killed server, and Postgres will not start until all of them are gone."""
    if not (lock := cluster / "postmaster.pid").exists():
        return
    remains = [
        process
        for process in psutil.process_iter(["name", "cwd"])
        if process.info == {"name": "postgres", "cwd": str(cluster.resolve())}
    ]
    kill_all(remains)
    wait_for_end(remains)
    # Its process id may be a zombie's or a stranger's, which Postgres would take for a live server.
    lock.unlink(missing_ok=True)


def _create_cluster(settings: Settings, programs: Path, cluster: Path) -> None:
    # Built aside, so that an interrupted first start leaves no half-made cluster.
    shutil.rmtree(settings.home / "postgres.new", ignore_errors=True)
    draft = settings.folder("postgres.new")
    process_options = _inside(draft)
    # A pipe keeps the password off the command line and the disk.
    password_pipe, writer = os.pipe()
    os.write(writer, read_vault(settings).postgres_password.encode())
    os.close(writer)
    if "user" in process_options:
        os.fchown(password_pipe, process_options["user"], process_options["group"])
    command = [str(programs / "initdb"), f"--username={OWNER}", "--pwfile=/dev/stdin"]
    command += ["--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
    command += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    with os.fdopen(password_pipe) as password:
        result = subprocess.run(
            command, stdin=password, capture_output=True, text=True, **process_options
        )
    if result.returncode:
        cause = " ".join(result.stderr.split())
        raise ReelpulseError(f"Could not create the Postgres cluster in {cluster}: {cause}")
    draft.rename(cluster)


def _inside(cluster: Path) -> dict[str, Any]:
    """Options that run a Postgres program on a cluster."""
    if os.geteuid() != 0:
        return {"cwd": cluster, "env": {"PGDATA": str(cluster), "LC_ALL": "C"}}
    # Postgres refuses to run as root, and nobody else may enter the home. So it is started in its
    # folder, and names that folder by a path that does not pass through the home.
    account = pwd.getpwnam("nobody")
    if cluster.stat().st_uid != account.pw_uid:
        for path in (*cluster.rglob("*"), cluster):
            os.chown(path, account.pw_uid, account.pw_gid)
    return {
        "cwd": cluster,
        "env": {"PGDATA": "/proc/self/cwd", "LC_ALL": "C"},
        "user": account.pw_uid,
        "group": account.pw_gid,
        "extra_groups": [],
    }


def _accepts_connections(settings: Settings) -> bool:
    try:
        connect({**owner_login(settings), "dbname": "postgres"}).close()
    except ReelpulseError:
        return False
    return True
