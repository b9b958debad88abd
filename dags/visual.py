"""### Visual: what posters and clips show, how good they look, and the reactions that they draw

It runs after each night, on the files that it has not seen. Without the `vision` extra it is
skipped.

**When it is red,** comments and counters are published all the same, and the scores so far are
kept. The usual cause is that the model could not be downloaded: `reelpulse visual prepare` tries
again and says why. The next run goes on from where this one stopped.
"""

from airflow.sdk import dag
from airflow.sdk.exceptions import AirflowSkipException

from ml.visual import extra
from plugins.assets import NIGHT
from plugins.operators import step
from storage.settings import Settings


def score_pictures() -> int:
    if not extra.is_installed():
        raise AirflowSkipException(extra.NOT_INSTALLED)
    from ml.visual.stage import score_media

    return score_media(Settings())


@dag(schedule=NIGHT, max_active_runs=1, doc_md=__doc__)
def visual() -> None:
    step(score_pictures)()


visual()
