"""Reads the DAGs' runs from Airflow's database, whether or not Airflow is running."""

from datetime import datetime
from typing import Any

from storage.connections import airflow_login, transaction
from storage.runs import has_airflow_tables
from storage.settings import Settings

UNFINISHED = {"queued", "running"}

_RUNS = """
    select run_id, state, start_date, (
        select min(task_id) from task_instance as task
        where (task.dag_id, task.run_id) = (run.dag_id, run.run_id) and task.state = 'running'
    ) as running_task
    from dag_run as run
    where dag_id = %(dag_id)s and (%(request)s is null or conf ->> 'request' = %(request)s)
    order by id desc limit 1
"""


def latest_run(
    settings: Settings, request: str | None = None, dag_id: str = "nightly"
) -> Any | None:
    """The newest run, or the one that carries this request's token."""
    with transaction(settings, airflow_login(settings)) as work:
        if not has_airflow_tables(work):
            return None
        work.execute(_RUNS, {"dag_id": dag_id, "request": request})
        return work.fetchone()


def last_collected_at(settings: Settings) -> datetime:
    """When a night last started. A replay or an erasure collects nothing, so it makes none up."""
    with transaction(settings, airflow_login(settings)) as work:
        work.execute("""
            select coalesce(max(start_date) filter (
                where (conf @> '{"crawl": false}' or conf @> '{"replay": true}') is not true
            ), min(start_date))
            from dag_run where dag_id = 'nightly'
        """)
        started_at: datetime = work.fetchall()[0][0]
        return started_at


def is_paused(settings: Settings) -> bool:
    with transaction(settings, airflow_login(settings)) as work:
        work.execute("select from dag where dag_id = 'nightly' and is_paused")
        return work.rowcount > 0


def fail_abandoned_runs(settings: Settings) -> bool:
    """Close dead runs, and say if a scheduled night was one. Call it while nothing runs."""
    with transaction(settings, airflow_login(settings)) as work:
        if not has_airflow_tables(work):
            return False
        work.execute("""
            update task_instance set state = 'failed', end_date = now()
            where state in ('scheduled', 'queued', 'running', 'up_for_retry');
            update dag_run set state = 'failed', end_date = now()
            where state in ('queued', 'running') returning dag_id, run_type
        """)
        return ("nightly", "scheduled") in work.fetchall()
