"""The commands and DAGs that benchmarks/interfaces.py times, in the order that they run."""

import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, partial
from typing import Any
from unittest.mock import patch

from interfaces_pages import add_members, in_home
from interfaces_trials import PLATFORM, POSTER_COUNT, CommandError, Step, Trial

from crawlers.sample_site import SampleSite
from reelpulse.runs.follow import failure_of, run_dag
from reelpulse.runs.launch import launcher
from reelpulse.services.home import stop_everything
from storage import ledger
from storage.connections import select, transaction
from storage.settings import Settings
from tests import wikimedia

_COOKIE_FILE = "# HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tinvented\n"


def files(trial: Trial) -> Iterator[Step]:
    """What needs no server. Models are written aside, so the home keeps the shipped ones."""
    size, command, knowledge = trial.size, trial.command, shlex.quote(str(trial.knowledge))
    texts, danmaku = (size.comments, "comments"), (size.comments, "danmaku")
    labels, judged = (size.labels, "labels"), (size.danmaku_labels, "labels")
    yield command("--help", repeats=5, is_once=True)
    yield command("sentiment score", "texts.csv", *texts)
    yield command("sentiment phrases", "texts.csv", *texts)
    yield command("sentiment evaluate", "labels.csv", *labels)
    yield command("sentiment train", "labels.csv --out trained", *labels)
    yield command(
        "sentiment adapt", "--source labels.csv --target target.csv --out adapted", *labels
    )
    yield command("sentiment models")
    yield command("danmaku score", "danmaku.csv", *danmaku)
    yield command("danmaku highlights", "danmaku.csv", *danmaku)
    yield command("danmaku evaluate", "danmaku_labels.csv", *judged)
    yield command("danmaku train", "danmaku_labels.csv --out denoiser", *judged)
    yield command("duplicates find", "clips", size.clips, "clips")
    yield command("topics load", knowledge, unit="The demo's knowledge / 169,793 entities")
    yield command("topics link", "titles.csv", size.titles, "videos")
    yield command("topics sources")
    yield command("topics refresh", unit="Nothing new")
    yield Step("`topics fetch`", partial(_fetch_topics, trial), unit="A video", is_once=True)
    yield command("visual prepare", unit="The model is cached", is_once=True)
    yield command("visual score", "pictures", size.pictures, "pictures")
    yield command("visual covers", "clip.mp4", unit="A clip")


def night(trial: Trial) -> Iterator[Step]:
    """A new home is filled, and each DAG gets its first work."""
    size, settings = trial.size, trial.settings
    comments = (size.comments, "comments")
    if not (settings.home / "topics").exists():
        trial.run(f"topics load {shlex.quote(str(trial.knowledge))}")
    yield trial.command("batches list", unit="A new home: it makes and starts the stores")
    yield trial.command("import", f"studio --platform {PLATFORM}", *comments)
    yield Step("Landing media", trial.land_media, is_set_up=True)
    yield Step("Adding members", partial(in_home, trial, add_members), is_set_up=True)
    shutil.copy(trial.folder / "labels.csv", settings.folder("labels"))
    with ExitStack() as stack:
        runs = cache(lambda: stack.enter_context(launcher(settings)))

        def run(dag_id: str) -> None:
            if (ended := run_dag(settings, runs(), dag_id, {})).state != "success":
                raise CommandError(failure_of(settings, ended.run_id))

        def dag(dag_id: str, amount: int = 0, unit: str = "") -> Step:
            return Step(f"DAG `{dag_id}`", partial(run, dag_id), amount, unit)

        yield Step("Airflow's first start", partial(run, "duplicates"), unit="One idle task")
        yield dag("nightly", *comments)
        yield dag("duplicates", size.clips, "clips")
        yield dag("topics", unit="300 videos")
        yield dag("visual", POSTER_COUNT + size.clips, "posters and clips")
        yield dag("mail", unit="3 members")
        yield dag("exchange", unit="An upload")
        yield dag("topic_knowledge", unit="Nothing new")
        yield dag("training", size.labels, "labels")
    # If a challenger won, the next night would score every comment again.
    yield trial.command("sentiment rollback", "shipped")
    yield trial.command("run", unit="Nothing new")


def warehouse(trial: Trial) -> Iterator[Step]:
    size, command = trial.size, trial.command
    comments, pictures = (size.comments, "comments"), (size.pictures, "pictures")
    by_video = "'select video_id, avg(sentiment_score) from fct_comments group by 1'"
    every = "'select * from fct_comments'"
    yield command("status", "", *comments)
    yield command("sql", by_video, size.comments, "comments, grouped")
    yield command("sql --format csv", every, *comments)
    yield command("report", "", *comments)
    yield command("visual reactions", "pictures", *pictures)
    yield command("visual find", "可爱", POSTER_COUNT + size.clips, "posters and clips")
    yield command("visual suggest", "pictures/0.jpg", *comments)
    yield command("sentiment accept")
    yield command("label video", "v1 --sponsored")
    yield command("label comment", f"{_a_comment(trial).comment_id} positive")
    for name in ("login", "aspects", "dictionary", "docs"):
        yield command(f"warehouse {name}")
    with SampleSite() as site:
        video = f"{site.url}/video/{min(site.videos, key=lambda video: video.posted).bvid}"
        yield command("probe", f"{video} --site {PLATFORM}", unit="The sample site", is_once=True)
        yield command("watch add", f"{video} --site {PLATFORM}")
        yield command("watch list")
        yield command("watch remove", video)
        (trial.folder / "cookies.txt").write_text(_COOKIE_FILE)
        yield command("login", f"{PLATFORM} --url {site.url} --cookies cookies.txt", unit="A file")


def upkeep(trial: Trial) -> Iterator[Step]:
    command, comments = trial.command, (trial.size.comments, "comments")
    yield command("backup", "backup.tar", *comments)
    yield Step("`restore`", partial(trial.run, "restore backup.tar", trial.restored), *comments)
    stop_everything(trial.restored)
    yield command("import", f"today.csv --platform {PLATFORM}", unit="One row")
    yield command("forget", _a_comment(trial).author_key, *comments)
    yield command("replay", "", *comments)
    yield command("warehouse freshness")
    query = "select batch_id from raw.comments group by 1 order by count(*) desc limit 1"
    ((batch_id,),) = select(trial.settings, query)
    with transaction(trial.settings) as work:
        ledger.hold(work, [batch_id], "load", "the benchmark needs a held batch")
    yield command("batches release", str(batch_id), *comments)
    yield command("batches discard", str(batch_id), *comments)
    yield command("demo", unit="Three nights of the sample site", is_once=True)


def _fetch_topics(trial: Trial) -> None:
    """From a stand-in, at the default pace, into a home that has no other knowledge."""
    (trial.folder / "one.csv").write_text("title,tags\n今晚看水星,水星\n", encoding="utf-8")
    with wikimedia.stand_in() as server, patch.dict(os.environ, server.variables):
        trial.run("topics fetch one.csv", Settings(home=trial.folder / "fetching"))


def _a_comment(trial: Trial) -> Any:
    query = "select comment_id, author_key from marts.fct_comments order by comment_id limit 1"
    return select(trial.settings, query)[0]
