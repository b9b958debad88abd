"""Runs dbt on the packaged project, writing only inside the home."""

import os
from contextlib import chdir
from datetime import datetime
from pathlib import Path
from typing import Any

from storage import ledger
from storage.connections import owner_login, transaction
from storage.errors import ReelpulseError
from storage.marts import DBT_PROJECT, fingerprint
from storage.settings import Settings

# Commands that people run keep their files apart from those of a night in progress.
_BESIDE_THE_NIGHT = "dbt-commands"


def build_models(settings: Settings, selection: str) -> None:
    """Build models and run their data tests. Unit tests check code, so nights leave them out."""
    options = ("--exclude-resource-type=unit_test exposure", "--no-write-json")
    run_dbt(settings, "build", selection, *options)


def run_dbt(settings: Settings, *arguments: str, folder_name: str = "dbt") -> Any:
    """Run one dbt command and return its result."""
    folder = settings.folder(folder_name)
    outcome = _invoke(settings, folder, *arguments)
    if not outcome.success:
        raise _failure(outcome, folder)
    return outcome.result


def write_docs(settings: Settings) -> Path:
    """dbt's documentation site, as one file."""
    run_dbt(settings, "docs", "generate", "--static", "--quiet", folder_name=_BESIDE_THE_NIGHT)
    return settings.folder(_BESIDE_THE_NIGHT) / "target" / "static_index.html"


def source_freshness(settings: Settings) -> list[tuple[str, str, datetime | None]]:
    """Each source that should grow every night, dbt's verdict on it, and its newest row's time."""
    folder = settings.folder(_BESIDE_THE_NIGHT)
    outcome = _invoke(settings, folder, "source", "freshness", "--log-level=none")
    if outcome.exception or any(result.status == "runtime error" for result in outcome.result):
        raise _failure(outcome, folder)
    return sorted(
        (
            f"{result.node.source_name}.{result.node.name}",
            result.status.value,
            # dbt dates an empty table to the year 1.
            result.max_loaded_at if result.max_loaded_at.year > 1 else None,
        )
        for result in outcome.result
    )


def _invoke(settings: Settings, folder: Path, *arguments: str) -> Any:
    """In this process, dbt is imported only once."""
    os.environ.update(_environment(settings))
    from dbt.cli.main import dbtRunner

    places = [f"--{name}-dir={DBT_PROJECT}" for name in ("project", "profiles")]
    places += [f"--target-path={folder / 'target'}", f"--log-path={folder / 'logs'}"]
    with chdir(folder):  # dbt leaves the process in the project's folder.
        return dbtRunner().invoke([*arguments, *places])


def _failure(outcome: Any, folder: Path) -> ReelpulseError:
    cause = " ".join(str(outcome.exception or _first_failure(outcome.result)).split())
    return ReelpulseError(f"dbt failed ({cause}): see {folder / 'logs' / 'dbt.log'}.")


def _environment(settings: Settings) -> dict[str, str]:
    login = owner_login(settings)
    with transaction(settings) as work:
        is_rebuild = ledger.is_rebuild(work, fingerprint(settings))
    return {
        # dbt keeps variables with this prefix out of its logs and artifacts.
        "DBT_ENV_SECRET_PASSWORD": login.pop("password"),
        **{f"DBT_{name.upper()}": login[name] for name in ("host", "port", "dbname", "user")},
        # libpq reads these by itself.
        **{f"PG{name.upper()}": value for name, value in login.items() if name.startswith("ssl")},
        "DBT_TIMEZONE": settings.timezone.key,
        "DBT_IS_REBUILD": str(is_rebuild).lower(),
        "DBT_USE_COLORS": "false",
        "DBT_LOG_LEVEL_FILE": "info",
    }


def _first_failure(results: Any) -> str:
    failed = (result for result in results if result.status in {"error", "fail", "runtime error"})
    return next((f"{result.node.name}: {result.message}" for result in failed), "no cause given")
