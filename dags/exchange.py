"""### Exchange: transcodes uploads, watermarks downloads, reports copies and ends licences

The site starts a run after each upload and each download licence. It also runs every hour.

**When it is red,** nothing is lost and no key is given wrongly: licences end by the clock. What
failed waits for the next run, behind the others. The task's log names the work; if one file keeps
failing, an administrator can remove it on its page, `/exchange/works/ID/`.
"""

from types import ModuleType

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import CronTriggerTimetable, TriggerRule, chain, dag

from plugins.operators import step


def prepare_uploads() -> int:
    return int(_processing().prepare_uploads())


def mark_copies() -> int:
    return int(_processing().mark_copies())


def report_copies() -> int:
    return int(_processing().report_copies())


def settle() -> int:
    return int(_processing().settle())


def _processing() -> ModuleType:
    """In each task, since the models need Django and a DAG file has to parse quickly."""
    from portal.bootstrap import start_django

    start_django()
    from portal.exchange import processing

    return processing


@dag(schedule=CronTriggerTimetable("40 * * * *", timezone="UTC"), max_active_runs=1, doc_md=__doc__)
def exchange() -> None:
    steps = [
        step(work, trigger_rule=TriggerRule.ALL_DONE)()
        for work in (prepare_uploads, mark_copies, report_copies, settle)
    ]
    chain(*steps)
    # A run takes its colour from its last task, so every failure has to reach this one.
    steps >> EmptyOperator(task_id="verdict")


exchange()
