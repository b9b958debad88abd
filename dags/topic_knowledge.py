"""### Topic knowledge: the monthly refresh

It loads again the files that have changed, downloads the dumps named in `topic_dumps`, and repeats
`reelpulse topics fetch` if that was run for the warehouse. Otherwise it contacts nobody.

**When it is red,** the knowledge in use is untouched. Start a new run, or run
`reelpulse topics refresh`: a download or a load goes on from where it stopped.
"""

from datetime import datetime, timedelta

from airflow.sdk import CronTriggerTimetable, dag

from plugins.operators import step
from storage.settings import Settings


def refresh_knowledge() -> list[str]:
    from ml.topics.knowledge.refresh import refresh

    settings = Settings()
    return refresh(settings, datetime.now(settings.timezone).date())


@dag(
    # By the 10th, the month's export is there.
    schedule=CronTriggerTimetable("0 9 10 * *", timezone=Settings().timezone.key),
    max_active_runs=1,
    doc_md=__doc__,
)
def topic_knowledge() -> None:
    # Wikidata's dump takes days.
    step(refresh_knowledge, execution_timeout=timedelta(days=7))()


topic_knowledge()
