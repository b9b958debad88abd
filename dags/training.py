"""### Training: a challenger learns from your corrections and labelled files

It replaces the sentiment model only if it wins on held-out labels and passes the behaviour checks.
Then each category and platform gets a challenger from its unlabelled comments, judged alike.
The nights that follow then rescore old comments, newest first.

**When it is red,** the model in use is untouched and the nights go on. The usual cause is a file in
the home's `labels` folder that cannot be read: correct it and start a new run.
"""

from airflow.sdk import CronTriggerTimetable, dag

from plugins.operators import step
from storage.settings import Settings


def challenge_model() -> str:
    from ml.training_stage import challenge_champion

    return challenge_champion(Settings())


def challenge_domains() -> list[str]:
    from ml.training_stage import challenge_by_domain

    return challenge_by_domain(Settings())


@dag(
    schedule=CronTriggerTimetable("0 12 * * SUN", timezone=Settings().timezone.key),
    max_active_runs=1,
    doc_md=__doc__,
)
def training() -> None:
    step(challenge_model)() >> step(challenge_domains)()


training()
