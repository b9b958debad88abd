"""A master and two real Celery workers, each with a home of its own, over Valkey."""

import os
import shutil
import subprocess
import threading
from datetime import UTC, datetime, timedelta

import msgspec
import psutil
import pytest

from crawlers.engine import crawl_shard
from crawlers.night import Night
from crawlers.parsing import parse_page
from crawlers.planning import plan_shards
from crawlers.sample_site import SampleSite
from reelpulse.runs.history import latest_run
from reelpulse.services import airflow
from reelpulse.services.daemon import family_of, kill_all
from storage.landing import LandingZone
from storage.records import Coverage
from storage.settings import Settings
from storage.vault import VAULT_FILE
from storage.watchlist import watch
from tests.cli import PROGRAM, eventually, reelpulse
from tests.servers import running_broker

REQUESTS_A_SECOND = 3


@pytest.fixture
def master(stores, monkeypatch):
    monkeypatch.setenv("REELPULSE_REQUESTS_PER_SECOND", str(REQUESTS_A_SECOND))
    # Airflow would otherwise wait five minutes before it gives a silent worker up.
    (stores.folder("airflow") / "airflow.cfg").write_text(
        "[scheduler]\ntask_instance_heartbeat_timeout = 40\n"
    )
    with running_broker(stores) as broker_url:
        monkeypatch.setenv("REELPULSE_BROKER_URL", broker_url)
        yield Settings()
        reelpulse("down")


@pytest.fixture
def start_worker(master, tmp_path):
    workers = []

    def start():
        home = tmp_path / f"worker{len(workers)}"
        home.mkdir()
        shutil.copy(master.home / VAULT_FILE, home)
        where = {"REELPULSE_HOME": str(home), "REELPULSE_MASTER_URL": airflow.ui_url(master)}
        with (home / "worker.log").open("w") as log:
            workers.append(
                psutil.Popen(
                    [PROGRAM, "worker"],
                    env=os.environ | where,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                )
            )
        return workers[-1]

    yield start
    for worker in workers:
        if worker.poll() is None:
            kill_all(family_of(worker))
            worker.wait()


def has_a_browser(worker):
    try:
        return any("chrom" in member.name() for member in family_of(worker))
    except psutil.NoSuchProcess:
        return False


def collected(settings):
    """Every distinct record, whenever it was fetched, and each video's final outcome."""
    with LandingZone(settings) as zone:
        pages = [page for batch in zone.batches() for page in zone.pages(batch.batch_id)]
    records, outcomes = set(), {}
    for record in sorted(
        (r for page in pages for r in parse_page(page)), key=lambda r: r.observed_at
    ):
        if isinstance(record, Coverage):
            outcomes[record.video_id] = record.outcome, record.fetched_count
        else:
            records.add(repr(msgspec.structs.replace(record, observed_at=None)))
    return records, outcomes


def test_a_crawl_outlives_a_killed_worker(master, start_worker, studio, mongo_url):
    with SampleSite(first_day=datetime.now(UTC).date() - timedelta(days=3)) as site:
        site.advance_to(2)
        for source in site.sources():
            watch(master, source)
        is_open = threading.Event()
        # Holds the first pages back until both workers are crawling, however slowly one starts.
        site.fault("/video/", lambda request: is_open.wait(15) and None)

        reelpulse("up")
        victim, survivor = start_worker(), start_worker()
        eventually(lambda: has_a_browser(victim) and has_a_browser(survivor))
        is_open.set()
        eventually(lambda: sum("/x/v2/reply" in request.path for request in site.requests) >= 8)
        kill_all(family_of(victim))
        requests_before_the_kill = len(site.requests)
        eventually(lambda: latest_run(master).state in {"success", "failed"})
        moments = sorted(request.at for request in site.requests)

        alone = Settings(
            mongo_url=mongo_url.replace("/test_", "/alone_"),
            requests_per_second=200,
            crawl_shards=1,
        )
        night = Night("undisturbed", datetime.now(UTC).date())
        for shard in plan_shards(alone, site.sources(), night):
            crawl_shard(alone, night, shard)

    assert latest_run(master).state == "success"
    assert requests_before_the_kill < len(moments)
    records, outcomes = collected(master)
    assert (records, outcomes) == collected(alone)
    assert studio.sql("select count(*) from fct_comments") == [
        (sum(count for _, count in outcomes.values()),)
    ]
    # No five seconds hold more than their share, give or take a request at each edge.
    busiest = max(sum(start <= moment < start + 5 for moment in moments) for start in moments)
    assert busiest <= 5 * REQUESTS_A_SECOND + 2
