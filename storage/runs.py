"""What a run leaves for people to read."""

from psycopg2.extensions import cursor

from storage.connections import airflow_login, has_database, select, transaction
from storage.settings import Settings


def has_airflow_history(settings: Settings) -> bool:
    """Whether Airflow has made its tables, which it does at the home's first run."""
    login = airflow_login(settings)
    if not has_database(settings, login["dbname"]):
        return False
    with transaction(settings, login) as work:
        return has_airflow_tables(work)


def has_airflow_tables(work: cursor) -> bool:
    work.execute("select to_regclass('dag_run') is not null")
    return bool(work.fetchall()[0][0])


def record_failure(settings: Settings, run_id: str, task: str, cause: str) -> None:
    with transaction(settings) as work:
        work.execute(
            "insert into raw.run_failures (run_id, task, cause) values (%s, %s, %s)",
            [run_id, task, cause],
        )


def last_failure(settings: Settings, run_id: str) -> str | None:
    rows = select(
        settings,
        "select cause from raw.run_failures where run_id = %s order by failed_at desc limit 1",
        [run_id],
    )
    return rows[0].cause if rows else None


def gate_warnings(settings: Settings, run_id: str) -> list[str]:
    rows = select(
        settings,
        """
        select distinct gate, breach, batch_ids from raw.gate_results
        where run_id = %s and severity = 'warning' and not is_met
        """,
        [run_id],
    )
    return [f"{_subject(row.batch_ids) or f'The {row.gate} gate'}: {row.breach}." for row in rows]


def _subject(batch_ids: list[int]) -> str:
    return ", ".join(f"Batch {batch_id}" for batch_id in batch_ids)
