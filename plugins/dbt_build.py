"""Runs dbt on the packaged project, writing only inside the home."""

import os
from contextlib import chdir
from typing import Any

from storage import ledger
from storage.aspects import own_seed
from storage.connections import owner_login, transaction
from storage.errors import ReelpulseError
from storage.marts import DBT_PROJECT
from storage.settings import Settings


def build_models(settings: Settings, selection: str) -> None:
    """Build models and run their data tests. Unit tests check code, so nights leave them out."""
    run_dbt(settings, "build", selection, "--exclude-resource-type=unit_test")


def run_dbt(settings: Settings, *arguments: str) -> Any:
    """Run one dbt command and return its result. In this process, dbt is imported only once."""
    os.environ.update(_environment(settings))
    from dbt.cli.main import dbtRunner

    folder = settings.folder("dbt")
    places = [f"--{name}-dir={DBT_PROJECT}" for name in ("project", "profiles")]
    places += [f"--target-path={folder / 'target'}", f"--log-path={folder / 'logs'}"]
    with chdir(folder):  # dbt leaves the process in the project's folder.
        outcome = dbtRunner().invoke([*arguments, *places])
    if not outcome.success:
        cause = " ".join(str(outcome.exception or _first_failure(outcome.result)).split())
        raise ReelpulseError(f"dbt failed ({cause}): see {folder / 'logs' / 'dbt.log'}.")
    return outcome.result


def _environment(settings: Settings) -> dict[str, str]:
    login = owner_login(settings)
    with transaction(settings) as work:
        is_rebuild = ledger.is_rebuild(work, settings)
    seed = own_seed(settings)
    return {
        # dbt keeps variables with this prefix out of its logs and artifacts.
        "DBT_ENV_SECRET_PASSWORD": login.pop("password"),
        **{f"DBT_{name.upper()}": value for name, value in login.items()},
        "DBT_TIMEZONE": settings.timezone.key,
        "DBT_IS_REBUILD": str(is_rebuild).lower(),
        "DBT_SEEDS": str(seed.parents[1]) if seed.exists() else "seeds",
        "DBT_USE_COLORS": "false",
        "DBT_LOG_LEVEL_FILE": "info",
    }


def _first_failure(results: Any) -> str:
    failed = (result for result in results if result.status in {"error", "fail", "runtime error"})
    return next((f"{result.node.name}: {result.message}" for result in failed), "no cause given")
