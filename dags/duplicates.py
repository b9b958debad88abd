"""### Duplicates: which videos are copies of which

It runs after each night. It fingerprints the clips that it has not seen, matches them with all the
others, and saves stills of the pairs for the members' site. The next mail run alerts their owners.

**When it is red,** comments and counters are published all the same, and the clips read so far are
kept. A bad file does not turn it red: `marts.video_media` says what is wrong with each. The next
run goes on from where this one stopped.
"""

from airflow.sdk import dag

from ml.duplicates import stage
from plugins.assets import NIGHT
from plugins.operators import step
from storage.settings import Settings


def find_duplicates() -> dict[str, int]:
    """One task, since on most nights starting a task costs more than all three steps."""
    settings = Settings()
    return {
        "read": stage.fingerprint_clips(settings),
        "matched": stage.match_new_clips(settings),
        "pictured": stage.picture_matches(settings),
    }


@dag(schedule=NIGHT, max_active_runs=1, doc_md=__doc__)
def duplicates() -> None:
    step(find_duplicates)()


duplicates()
