"""### Exchange: transcodes uploads, watermarks downloads, reports copies and ends licences

The site starts a run after each upload and each download licence. It also runs every hour.

**When it is red,** nothing is lost and no key is given wrongly: licences end by the clock. What
failed waits for the next run, behind the others, and is given up after six attempts. The task's
log names the work, which an administrator can remove on its page, `/exchange/works/ID/`.
"""

from airflow.sdk import CronTriggerTimetable, TriggerRule, chain, dag

from plugins.operators import end_with_verdict, portal_step


def prepare_uploads() -> int:
    from portal.exchange import processing

    return processing.prepare_uploads()


def mark_copies() -> int:
    from portal.exchange import processing

    return processing.mark_copies()


def report_copies() -> int:
    from portal.exchange import processing

    return processing.report_copies()


def settle() -> int:
    from portal.exchange import processing

    return processing.settle()


@dag(schedule=CronTriggerTimetable("40 * * * *", timezone="UTC"), max_active_runs=1, doc_md=__doc__)
def exchange() -> None:
    steps = [
        portal_step(work, trigger_rule=TriggerRule.ALL_DONE)()
        for work in (prepare_uploads, mark_copies, report_copies, settle)
    ]
    chain(*steps)
    end_with_verdict(steps)


exchange()
