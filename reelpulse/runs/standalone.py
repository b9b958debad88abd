"""A process that runs DAGs without a scheduler: one for each line of JSON on stdin, `[id, conf]`.

It first makes Airflow's database ready. Airflow's log stays in this process, away from the user.
"""

import gc
import json
import os
import sys
from typing import Any


def main() -> None:
    # Airflow and dbt make millions of lasting objects, which the default scans over and over.
    gc.set_threshold(200_000)
    from airflow.dag_processing.bundles.manager import DagBundlesManager
    from airflow.dag_processing.dagbag import BundleDagBag, sync_bag_to_db
    from airflow.sdk import DAG
    from airflow.utils import db

    _pass_states_on_at_once()
    db.upgradedb()
    manager = DagBundlesManager()
    manager.sync_bundles_to_db()
    (bundle,) = manager.get_all_dag_bundles()
    dags = BundleDagBag(dag_folder=bundle.path, bundle_path=bundle.path, bundle_name=bundle.name)
    if dags.import_errors:
        sys.exit("\n".join(dags.import_errors.values()))
    sync_bag_to_db(dags, bundle.name, bundle.version)
    for dag_id, conf in map(json.loads, sys.stdin):
        dag = dags.dags[dag_id]
        assert isinstance(dag, DAG)
        dag.test(logical_date=None, run_conf=conf)
    sys.stdout.flush()
    os._exit(0)  # Unloading Airflow, dbt and the rest takes seconds, and saves nothing.


def _pass_states_on_at_once() -> None:
    """A skip or a failure moves one task down a chain at each look, and `dag.test` then sleeps."""
    from airflow.models.dagrun import DagRun

    look_once = DagRun.update_state

    def look_until_settled(run: DagRun, **options: Any) -> Any:
        for _ in run.get_dag().tasks:
            ready_tasks, callback = look_once(run, **options)
            if ready_tasks or run.state != "running":
                break
        return ready_tasks, callback

    DagRun.update_state = look_until_settled  # type: ignore[assignment, method-assign]


if __name__ == "__main__":
    main()
