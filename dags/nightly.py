"""### The night: crawl, load, score and publish

**When it is red,** analysts still see a whole night. `reelpulse status` gives the cause.

- **A gate failed:** read its Data Docs, then `reelpulse batches release` or `discard` what it held.
- **A crawl failed:** what it fetched is published, and `fct_crawl_coverage` shows the gap.
- **Anything else:** cure it and start a new run. Nothing is lost, and nothing is counted twice.

Start a new run rather than clearing a task of an old one. Counters cannot be read for a past day.
"""

from datetime import timedelta

from airflow.sdk import CronTriggerTimetable, Param, TriggerRule, chain, dag

from plugins import night_steps as steps
from plugins.assets import MARTS, NIGHT
from plugins.operators import step
from storage.settings import Settings

settings = Settings()


@dag(
    schedule=CronTriggerTimetable(
        settings.schedule, timezone=settings.timezone.key, run_immediately=True
    ),
    max_active_runs=1,
    doc_md=__doc__,
    params={
        "replay": Param(False, description="Skip the crawl, and rebuild from the landing zone."),
        "crawl": Param(True, description="Without it, the run publishes only what has landed."),
        "as_of": Param(None, type=["null", "string"], description="The demo's simulated time."),
    },
)
def nightly() -> None:
    shards = step(steps.plan_crawl)()
    crawls = step(
        steps.crawl,
        executor="CeleryExecutor" if settings.broker_url else None,
        # A crawl stops itself after crawl_minutes. The time-out is for one that hangs.
        execution_timeout=timedelta(minutes=settings.crawl_minutes + 30),
    ).expand(shard=shards)
    published = step(steps.publish, outlets=[MARTS])()
    chain(
        crawls,
        step(steps.load, trigger_rule=TriggerRule.ALL_DONE)(),
        step(steps.load_gate)(),
        step(steps.build_staging)(),
        step(steps.score)(),
        step(steps.score_gate)(),
        step(steps.build_marts)(),
        step(steps.marts_gate)(),
        published,
    )
    # A run takes its colour from its last task, so every failure has to reach these two.
    tidied = step(steps.tidy, trigger_rule=TriggerRule.NONE_FAILED, outlets=[NIGHT])()
    [crawls, published] >> tidied >> step(steps.verdict)()


nightly()
