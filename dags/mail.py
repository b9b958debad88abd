"""### Mail: alerts and digests for members, and notices for operators

It follows every publishing of the marts. It also runs each hour, for what no night announces:
stale data, a failed run, and what an outage left in the outbox.

**When it is red,** no mail is lost. `reelpulse status` gives the mail server's last answer, and the
next run sends what waits. Run it as often as you like: nothing is sent twice.
"""

from datetime import UTC, datetime

from airflow.sdk import AssetOrTimeSchedule, CronTriggerTimetable, TriggerRule, dag

from plugins.assets import MARTS
from plugins.operators import end_with_verdict, portal_step


def write_to_operators() -> int:
    from portal.mail.operations import queue_failures

    return queue_failures(datetime.now(UTC))


def write_to_members() -> int:
    from portal.mail.results import queue_results

    return queue_results(datetime.now(UTC))


def send() -> int:
    from portal.mail.delivery import deliver

    return deliver()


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
    written = [portal_step(write_to_operators)(), portal_step(write_to_members)()]
    sent = portal_step(send, trigger_rule=TriggerRule.ALL_DONE)()
    written >> sent
    end_with_verdict([*written, sent])


mail()
