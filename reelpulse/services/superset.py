"""Apache Superset, in an environment of its own, reading the marts as the analyst."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock

from reelpulse.output import stderr
from reelpulse.services.daemon import Daemon
from reelpulse.services.superset_assets import DASHBOARDS, DATABASE_PATH, bundle
from storage.connections import analyst_login, local_url, sqlalchemy_url
from storage.errors import ReelpulseError
from storage.settings import Settings
from storage.vault import read_vault

ADMIN = "admin"
_NAME = "superset"
_REQUIREMENTS = DASHBOARDS / "requirements.txt"
_NEWEST_PYTHON = (3, 12)


def daemon(settings: Settings) -> Daemon:
    return Daemon(settings, _NAME)


def url(settings: Settings, dashboard: str = "overview") -> str:
    return f"{local_url(settings, _NAME)}/superset/dashboard/{dashboard}/"


def start(settings: Settings) -> None:
    """Install, load and start whatever is missing. The warehouse must be ready."""
    server, programs = daemon(settings), _installed_bin(settings)
    with FileLock(settings.folder("run") / "superset.lock"):
        order = _provisioning_order(settings)
        stamp = settings.folder(_NAME) / "provisioned"
        wanted = _digest(f"{programs} {order}".encode())
        is_loaded = stamp.exists() and stamp.with_name("superset.db").exists()
        is_current = is_loaded and stamp.read_text() == wanted
        if is_current and server.is_running():
            return
        server.stop()
        port = server.claim_port()
        options = {"env": _environment(settings), "cwd": stamp.parent}
        if not is_current:
            stderr.print("Loading the dashboards")
            provision = [programs / "python", "-P", DASHBOARDS / "provision.py"]
            _run(server, "load the dashboards", provision, input=order.encode(), **options)
            stamp.write_text(wanted)
        serve = [f"--bind={settings.listen_host}:{port}", "--threads=8", "--no-control-socket"]
        server.start([programs / "gunicorn", *serve, "superset.app:create_app()"], **options)
        server.wait_until(lambda: _is_healthy(settings))


def _installed_bin(settings: Settings) -> Path:
    """Superset's versions of SQLAlchemy and Flask cannot share an environment with Airflow's."""
    from uv import find_uv_bin

    prefix = settings.cache_dir / f"superset-{_digest(_REQUIREMENTS.read_bytes())[:8]}"
    finished, python = prefix / ".installed", prefix / "bin" / "python"
    settings.cache_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(settings.cache_dir / "superset.lock"):
        # The link to Python breaks when the Python that it was made from is removed.
        if not (finished.exists() and python.exists()):
            stderr.print(f"Installing Apache Superset into {prefix}")
            shutil.rmtree(prefix, ignore_errors=True)
            is_usable = sys.version_info[:2] <= _NEWEST_PYTHON
            base = sys.executable if is_usable else "{}.{}".format(*_NEWEST_PYTHON)
            for arguments in (
                ["venv", f"--python={base}", prefix],
                ["pip", "install", f"--python={python}", f"--requirements={_REQUIREMENTS}"],
            ):
                _run(
                    daemon(settings),
                    "install Superset",
                    [find_uv_bin(), *arguments],
                    cwd=settings.cache_dir,
                )
            finished.touch()
    return python.parent


def _provisioning_order(settings: Settings) -> str:
    login = analyst_login(settings)
    return json.dumps(
        {
            "user": ADMIN,
            "password": read_vault(settings).superset_password,
            "assets": bundle(sqlalchemy_url(login)),
            "database_passwords": {DATABASE_PATH: login["password"]},
        }
    )


def _environment(settings: Settings) -> dict[str, str]:
    """Neither the owner's passwords nor another Superset's settings may reach it."""
    vault = read_vault(settings)
    return {
        **{name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ},
        "SUPERSET_CONFIG_PATH": str(DASHBOARDS / "superset_config.py"),
        "SUPERSET_HOME": str(settings.folder(_NAME)),
        "SUPERSET_PORT": str(vault.ports[_NAME]),
        "SUPERSET_SECRET_KEY": vault.superset_signing_key,
        # "Last week" in a filter is reckoned by this clock.
        "TZ": settings.timezone.key,
    }


def _run(server: Daemon, purpose: str, command: list[Any], **options: Any) -> None:
    with server.log_path.open("ab") as log:
        if subprocess.run(command, stdout=log, stderr=log, **options).returncode:
            raise ReelpulseError(f"Could not {purpose}: see {server.log_path}.")


def _is_healthy(settings: Settings) -> bool:
    import httpx

    try:
        return httpx.get(f"{local_url(settings, _NAME)}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
