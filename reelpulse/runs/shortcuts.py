"""Two changes to Airflow, for the process that runs DAGs without a scheduler. Each saves seconds.

They reach into Airflow, so the fault and end-to-end tests decide whether a new release allows them.
"""

from typing import Any

from airflow.api_fastapi.execution_api import versions
from airflow.models.dagrun import DagRun
from cadwyn import HeadVersion, Version, VersionBundle, VersionChange, endpoint

_look_once = DagRun.update_state


class _RetiredRoutes(VersionChange):
    description = "Cadwyn wants each route that was retired to exist in some older version."
    instructions_to_migrate_to_previous_version = (
        endpoint("/dag-runs/{dag_id}/previous", ["GET"]).existed,
    )


def serve_only_the_newest_api() -> None:
    """Airflow would build every version of the API that its tasks call. Ours call the newest."""
    whole = versions.bundle
    newest, previous, *_ = (version.value for version in whole.versions)
    versions.bundle = VersionBundle(
        HeadVersion(),
        Version(newest, _RetiredRoutes),
        Version(previous),
        api_version_var=whole.api_version_var,
    )


def pass_states_on_at_once() -> None:
    """A skip or a failure moves one task down a chain at each look, and `dag.test` then sleeps."""
    DagRun.update_state = _look_until_settled  # type: ignore[assignment, method-assign]


def _look_until_settled(run: DagRun, **options: Any) -> Any:
    for _ in run.get_dag().tasks:
        ready_tasks, callback = _look_once(run, **options)
        if ready_tasks or run.state != "running":
            break
    return ready_tasks, callback
