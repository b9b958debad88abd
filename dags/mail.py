"""### Mail: alerts and digests for members, and notices for operators

It follows every publishing of the marts. It also runs each hour, for what no night announces:
stale data, a failed run, and what an outage left in the outbox.

**When it is red,** no mail is lost. `reelpulse status` gives the mail server's last answer, and the
next run sends what waits. Run it as often as you like: nothing is sent twice.
"""

from datetime import UTC, datetime

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import AssetOrTimeSchedule, CronTriggerTimetable, TriggerRule, dag

from plugins.assets import MARTS
from plugins.operators import step


def write_to_operators() -> int:
    _start_django()
    from portal.mail.operations import queue_failures

    return queue_failures(datetime.now(UTC))


def write_to_members() -> int:
    _start_django()
    from portal.mail.results import queue_results

    return queue_results(datetime.now(UTC))


def send() -> int:
    _start_django()
    from portal.mail.delivery import deliver

    return deliver()


def _start_django() -> None:
    """In each task, since the models need it and a DAG file has to parse quickly."""
    from portal.bootstrap import start_django

    start_django()


@dag(
    schedule=AssetOrTimeSchedule(
        timetable=CronTriggerTimetable("10 * * * *", timezone="UTC"), assets=MARTS
    ),
    max_active_runs=1,
    # The crawl needs the other slots.
    max_active_tasks=1,
    doc_md=__doc__,
)
def mail() -> None:
    written = [step(write_to_operators)(), step(write_to_members)()]
    sent = step(send, trigger_rule=TriggerRule.ALL_DONE)()
    written >> sent
    # A run takes its colour from its last task, so every failure has to reach this one.
    [*written, sent] >> EmptyOperator(task_id="verdict")


mail()
