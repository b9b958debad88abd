"""A process that runs DAGs without a scheduler: one for each line of JSON on stdin, `[id, conf]`.

It first makes Airflow's database ready. Airflow's log stays in this process, away from the user.
"""

import gc
import json
import os
import sys


def main() -> None:
    # Airflow and dbt make millions of lasting objects, which the default scans over and over.
    gc.set_threshold(200_000)
    from airflow.dag_processing.bundles.manager import DagBundlesManager
    from airflow.dag_processing.dagbag import BundleDagBag, sync_bag_to_db
    from airflow.sdk import DAG
    from airflow.utils import db

    from reelpulse.runs import shortcuts

    shortcuts.serve_only_the_newest_api()
    shortcuts.pass_states_on_at_once()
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


if __name__ == "__main__":
    main()
