"""One home meets every fault in turn, and ends with the marts of a home that met none.

Each fault strikes the run that is recovering from the one before, which is harsher than one fault a
home, and far cheaper.
"""

import os
import re
import shutil
import socket
import subprocess
import warnings
from contextlib import ExitStack
from datetime import timedelta

import psutil
import pytest

from crawlers.importers.options import ImportOptions
from crawlers.sample_site import QUICK_SETTINGS
from reelpulse.disk import free_bytes
from reelpulse.health import findings
from reelpulse.runs.launch import NOTHING_LOST
from reelpulse.services import mongodb, postgres
from reelpulse.services.daemon import wait_for_end
from reelpulse.services.stores import open_home, start_stores
from storage.connections import airflow_login, transaction
from storage.landing import LandingZone, Page
from storage.marts import declared_marts
from storage.retention import trim_airflow_history
from storage.runs import record_failure
from storage.vault import VAULT_FILE, read_vault
from tests.cli import PROGRAM, eventually, reelpulse
from tests.crawlers import harness
from tests.faults import tasks
from tests.faults.tasks import STAGES, stalling
from tests.importing import import_file
from tests.studio import Studio, at

LAST_DAY = 4
# When a page was fetched, which differs between any two runs.
CLOCK_COLUMNS = {"crawled_at", "first_seen_at", "last_seen_at"}
# A gate only reads what is built, so one crash can strike both it and the stage that follows it.
ROUNDS = [
    ["load"],
    ["load_gate", "build_staging"],
    ["score"],
    ["score_gate", "build_marts"],
    ["marts_gate", "publish"],
]
BUSY_SESSIONS = """
    select from pg_stat_activity
    where backend_type = 'client backend' and state != 'idle' and pid != pg_backend_pid()
"""


@pytest.fixture
def site():
    video = harness.make_video(170001, threads=25, replies={0: 12}, views=[10, 20, 40, 70, 110])
    for day in range(LAST_DAY + 1):
        harness.add_comment(video, day=day, text=f"第{day}天也很好看")
        harness.add_danmaku(video, second=day, day=day)
    with harness.sample_site(video) as site:
        yield site


class Home:
    """What an operator does with the home that the environment names."""

    def __init__(self, site, folder):
        self.settings, self.site, self._folder = open_home(), site, folder

    def start_crawl(self, day):
        self.site.advance_to(day)
        sources = [harness.video_source(self.site, self.site.videos[0])]
        return tasks.start(f"day {day}", "crawl", day=day, sources=sources)

    def export(self, name):
        path = self._folder / f"{name}.csv"
        lines = (f"{name} {n},{n},太贵了吧{n},2025-03-02 10:00\n" for n in range(5))
        path.write_text("comment_id,user_id,text,posted_at\n" + "".join(lines), encoding="utf-8")
        return path

    def bring(self, name):
        import_file(self.settings, self.export(name), ImportOptions())

    def kill(self, store):
        server = store.daemon(self.settings).process()
        server.kill()
        wait_for_end([server])

    def in_airflow(self, query):
        with transaction(self.settings, airflow_login(self.settings)) as work:
            work.execute(query)
            return work.fetchone()[0]

    def status(self, part):
        return next(finding for finding in findings(self.settings) if finding.part == part)

    def marts(self):
        studio = Studio(self.settings)
        return {
            mart.name: studio.sql(f"select {', '.join(names)} from {mart.name} order by {key}")
            for mart in declared_marts()
            for names in [[one.name for one in mart.columns if one.name not in CLOCK_COLUMNS]]
            for key in [", ".join(mart.key)]
        }


def start_run():
    return psutil.Popen([PROGRAM, "run"], stderr=subprocess.PIPE, text=True)


def error_of(command):
    output = command.communicate(timeout=300)[1]
    assert command.returncode == 1, output
    assert "Traceback" not in output
    return output.splitlines()[-1]


def test_after_every_fault_the_marts_equal_an_undisturbed_homes(
    site, small_disk, tmp_path, monkeypatch, request
):
    for name, value in QUICK_SETTINGS.items():
        monkeypatch.setenv(f"REELPULSE_{name.upper()}", str(value))
    monkeypatch.setenv("REELPULSE_HOME", str(small_disk / "home"))
    home = Home(site, tmp_path)

    mongodb_is_dead_at_every_stage_after_the_load(home)
    first_night = home.marts()
    assert len(first_night["fct_comments"]) == 38
    the_crawl_is_killed_with_each_store(home)
    mongodb_is_killed_in_the_load(home)
    the_task_and_then_postgres_are_killed_in_each_stage(home, first_night)
    a_run_says_what_was_killed(home)
    the_disk_fills(home, small_disk)
    assert home.marts() == first_night
    the_ports_are_taken(home)
    two_runs_start_at_once_and_a_file_is_imported_meanwhile(home)
    the_missed_nights_show(home)
    old_runs_are_trimmed_and_a_failed_chore_shows(home)
    disturbed = home.marts()

    (calm_folder := tmp_path / "calm").mkdir()
    shutil.copy(home.settings.home / VAULT_FILE, calm_folder)  # For the same pseudonyms.
    monkeypatch.setenv("REELPULSE_HOME", str(calm_folder))
    for shared_server in ("mongo_url", "postgres_url"):
        request.getfixturevalue(shared_server)
    calm = Home(site, tmp_path)
    for day in (0, LAST_DAY):
        assert tasks.has_passed(calm.start_crawl(day))
    for name in ("beside the crawl", "in the way", "meanwhile"):
        calm.bring(name)
    tasks.run("calm", *STAGES)

    assert disturbed == calm.marts()


def mongodb_is_dead_at_every_stage_after_the_load(home):
    assert tasks.has_passed(home.start_crawl(0))
    tasks.run("first", "load")
    with LandingZone(home.settings) as zone:
        batch = zone.open_batch("import", "unfinished")
        zone.land(batch, page := Page(kind="last", source="", fetched_at=at(0), body=None))
    home.kill(mongodb)
    tasks.run("first", *list(STAGES)[1:])
    assert "It ended by itself" in home.status("mongodb").detail
    start_stores(home.settings)
    with LandingZone(home.settings) as zone:
        assert list(zone.pages(batch.batch_id)) == [page]


def the_crawl_is_killed_with_each_store(home):
    """After three missed nights. The same run tries again each time, as Airflow does."""

    def kill_the_task_and_postgres(request):
        home.kill(postgres)
        crawl.kill()

    for strike in (kill_the_task_and_postgres, lambda request: home.kill(mongodb)):
        home.site.fault("/reply/wbi/main", strike, times=1)
        crawl = home.start_crawl(LAST_DAY)
        assert not tasks.has_passed(crawl)
        start_stores(home.settings)
    assert tasks.has_passed(home.start_crawl(LAST_DAY))


def mongodb_is_killed_in_the_load(home):
    home.bring("beside the crawl")
    with stalling(home.settings, "raw.counters") as wait:
        wait(load := tasks.start("without mongodb", "load"))
        home.kill(mongodb)
    assert not tasks.has_passed(load)
    start_stores(home.settings)


def the_task_and_then_postgres_are_killed_in_each_stage(home, last_good):
    """A crash empties `build`, so each round first does the earlier rounds' work again."""
    for position, stages in enumerate(ROUNDS):
        tasks.run("killed", *(earlier[-1] for earlier in ROUNDS[:position]))
        for victim in ("task", "postgres"):
            with ExitStack() as locks:
                stalled = []
                for stage in stages:
                    wait = locks.enter_context(stalling(home.settings, STAGES[stage]))
                    stalled.append(tasks.start("killed", stage))
                    wait(stalled[-1])
                if victim == "task":
                    for task in stalled:
                        task.kill()
                else:
                    # A stalled query outlives its server, and is still there at the restart.
                    home.kill(postgres)
                    start_stores(home.settings)
            assert not any(map(tasks.has_passed, stalled)), (stages, victim)
            eventually(lambda: not Studio(home.settings).owner_sql(BUSY_SESSIONS))
        assert home.marts() == last_good, stages


def a_run_says_what_was_killed(home):
    home.bring("in the way")
    eventually((command := start_run()).children)
    home.kill(mongodb)
    assert re.fullmatch(rf"Error: mongodb stopped \(see .*\)\. {NOTHING_LOST}", error_of(command))
    start_stores(home.settings)

    for kill, cause in (
        (lambda: command.children()[0].kill(), "The run's process was killed"),
        (lambda: home.kill(postgres), "postgres stopped"),
    ):
        with stalling(home.settings, "raw.comments") as wait:
            wait(command := start_run())
            kill()
            assert re.fullmatch(f"Error: {cause}.* {NOTHING_LOST}", error_of(command))
        start_stores(home.settings)
        assert home.status("last run")[1:] == ("failed", f"The run was interrupted. {NOTHING_LOST}")


def the_disk_fills(home, disk):
    if not disk.is_mount():
        warnings.warn("A full disk was not tried: that needs the right to mount.", stacklevel=1)
        return
    with stalling(home.settings, "raw.comments") as wait:
        wait(command := start_run())
        with (disk / "filler").open("wb") as filler:
            os.posix_fallocate(filler.fileno(), 0, free_bytes(home.settings))
    assert error_of(command).startswith(f"Error: The disk of {home.settings.home} is full")
    assert home.status("disk").state == "full"
    (disk / "filler").unlink()
    start_stores(home.settings)


def the_ports_are_taken(home):
    reelpulse("down")
    ports = read_vault(home.settings).ports
    with (
        socket.create_server(("127.0.0.1", ports["postgres"])),
        socket.create_server(("127.0.0.1", ports["mongodb"])),
    ):
        fixed = {**os.environ, "REELPULSE_PORTS": f'{{"mongodb": {ports["mongodb"]}}}'}
        refusal = reelpulse("run", succeeds=False, env=fixed).stderr
        assert f"Port {ports['mongodb']} is taken: free it" in refusal
        start_stores(home.settings)
    assert set(read_vault(home.settings).ports.values()).isdisjoint(ports.values())


def two_runs_start_at_once_and_a_file_is_imported_meanwhile(home):
    with stalling(home.settings, "raw.wordings") as wait:
        commands = [start_run(), start_run()]
        wait(commands[0])
        reelpulse("import", home.export("meanwhile"))
    outputs = [command.communicate(timeout=600)[1] for command in commands]
    assert [command.returncode for command in commands] == [0, 0], outputs
    assert sum("Waiting for another run to end" in output for output in outputs) == 1


def the_missed_nights_show(home):
    gains = "select view_count, view_gain, gain_day_count from fct_video_daily order by 1"
    assert Studio(home.settings).sql(gains) == [(10, None, None), (110, 100, LAST_DAY)]
    days = "select distinct comment_date from fct_comments where text like '第%' order by 1"
    every_day = [(harness.FIRST_DAY + timedelta(day),) for day in range(LAST_DAY + 1)]
    assert Studio(home.settings).sql(days) == every_day

    assert home.status("last run").state == "success"
    long_ago = "update dag_run set start_date = now() - interval '73 hours' returning id"
    home.in_airflow(long_ago)
    # A replay since then has collected nothing.
    home.in_airflow("""
        update dag_run set start_date = now(), conf = '{"replay": true}'
        where id = (select max(id) from dag_run where dag_id = 'nightly') returning id
    """)
    assert "Nights missed: 3. `reelpulse up` catches up" in home.status("last run").detail
    home.in_airflow(long_ago)


def old_runs_are_trimmed_and_a_failed_chore_shows(home):
    """Here, since no other test has a history that Airflow itself wrote."""
    runs = "select count(distinct run_id) from task_instance where dag_id = 'nightly'"
    run_count = home.in_airflow(runs)
    trim_airflow_history(home.settings)
    assert home.in_airflow(runs) == run_count > 2

    long_ago = f"now() - interval '{home.settings.keep_log_days + 1} days'"
    assert home.in_airflow(f"update dag_run set end_date = {long_ago} returning id")
    assert home.in_airflow(f"update log set dttm = {long_ago} returning id")
    trim_airflow_history(home.settings)
    assert (home.in_airflow(runs), home.in_airflow("select count(*) from log")) == (1, 0)
    assert home.status("last run").state == "late"

    home.in_airflow("""
        insert into dag_run (dag_id, run_id, run_type, run_after, state)
        values ('training', 'weekly', 'scheduled', now(), 'failed') returning id
    """)
    record_failure(home.settings, "weekly", "challenge_model", "A label is unknown.")
    assert home.status("training DAG")[1:] == ("failed", "A label is unknown.")
