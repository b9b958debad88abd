"""### Topics: what each video is about

It runs after each night, and links the channels that have a new or changed video.
New knowledge, a member's verdict or another `topic_precision` has it link every video again.
Until `reelpulse topics load` has been run, it does nothing.

**When it is red,** the topics stay as they were and the nights go on. The message names the cause.
The next run makes up the work.
"""

from airflow.sdk import dag

from plugins.assets import NIGHT
from plugins.operators import step
from storage.settings import Settings


def link_videos() -> str:
    from ml.topics.stage import annotate_videos

    return annotate_videos(Settings())


@dag(schedule=NIGHT, max_active_runs=1, doc_md=__doc__)
def topics() -> None:
    step(link_videos)()


topics()
