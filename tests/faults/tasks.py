"""Runs the night's steps in processes of their own, as the scheduler does, to be killed.

Each is forked from a server that has already imported everything, which saves ten seconds a task.
"""

import multiprocessing
import os
from contextlib import closing, contextmanager
from datetime import timedelta
from unittest.mock import patch

import psutil

from crawlers.night import Night
from plugins import night_steps
from storage import connections
from storage.connections import connect, owner_login, select
from tests.cli import eventually
from tests.crawlers.harness import FIRST_DAY

# The stages after the crawl, each with a table that it first needs when part of its work is done.
STAGES = {
    "load": "raw.danmaku",
    "load_gate": "raw.gate_results",
    "build_staging": "raw.danmaku",
    "score": "raw.scores",
    "score_gate": "raw.gate_results",
    "build_marts": "marts.fct_threads",
    "marts_gate": "raw.gate_results",
    "publish": "marts.fct_video_titles",
}

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["tests.faults.warm"])


def start(run_id, *steps, day=0, sources=()):
    task = _processes.Process(target=_work, args=(dict(os.environ), run_id, steps, day, sources))
    task.start()
    return task


def has_passed(task):
    task.join(timeout=300)
    assert task.exitcode is not None, "the task hangs"
    return task.exitcode == 0


def run(run_id, *steps, **crawl):
    assert has_passed(start(run_id, *steps, **crawl))


@contextmanager
def stalling(settings, table):
    """Lock a table. Yields a function that waits until a live process is stalled by that."""
    waiting = "select 1 from pg_locks where relation = %s::regclass and not granted"

    def is_stalled(process):
        assert psutil.Process(process.pid).status() != psutil.STATUS_ZOMBIE, "it ended too soon"
        return select(settings, waiting, [table])

    with closing(connect(owner_login(settings))) as session:
        session.cursor().execute(f"lock table {table}")
        yield lambda process: eventually(lambda: is_stalled(process))


def _work(environment, run_id, steps, day, sources):
    os.environ.clear()
    os.environ.update(environment)
    connections.WAIT_SECONDS = 3  # Each call to a dead MongoDB waits this long.
    night = Night(run_id, FIRST_DAY + timedelta(days=day))
    with patch.multiple(
        night_steps,
        run_id=lambda: run_id,
        current_night=lambda settings: night,
        watched_sources=lambda settings: sources,
    ):
        for step in steps:
            if step == "crawl":
                for shard in night_steps.plan_crawl():
                    night_steps.crawl(shard)
            else:
                getattr(night_steps, step)()
