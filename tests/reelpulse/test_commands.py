import csv
import io
import socket
import subprocess
import sys
from datetime import date

import pytest

from crawlers.coverage import CutShortError
from crawlers.source_health import note_source_health
from reelpulse.services import airflow
from reelpulse.services.daemon import Daemon
from reelpulse.services.stores import start_stores
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.records import Outcome
from storage.settings import Settings
from storage.watchlist import Source, watch
from tests.cli import reelpulse, rows


def test_help_imports_nothing_heavy():
    listing = "import sys, reelpulse.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", listing], text=True).split()

    heavy = {"airflow", "django", "numpy", "playwright", "psycopg2", "pydantic", "pymongo"}
    assert heavy.isdisjoint(modules)


def test_sql_keeps_types_in_json_and_text_as_text_in_csv(stores):
    query = "select 7469460234094117690 as id, 0.5 as share, true as is_so, '=1+1%' as text, null"

    assert rows("sql", query) == [
        {"id": 7469460234094117690, "share": 0.5, "is_so": True, "text": "=1+1%", "?column?": None}
    ]
    printed = reelpulse("sql", "-", "--format=csv", input=query).stdout
    assert list(csv.reader(io.StringIO(printed)))[1][3] == "'=1+1%"
    assert "\x1b" not in reelpulse("sql", "select chr(27) || '[2J'").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sql", "selct 1"], "syntax error"),
        (["sql", "delete from fct_comments"], "permission denied"),
        (["batches", "release", "9"], "Batch 9 is unknown"),
        (["label", "comment", "9", "positive"], "No row of fct_comments"),
        (["report", "--out", "no/such/folder.html"], "No such file"),
        (["worker"], "needs broker_url, master_url"),
    ],
)
def test_a_failure_is_one_line_that_names_its_cause(stores, arguments, cause):
    (line,) = reelpulse(*arguments, succeeds=False).stderr.splitlines()

    assert cause in line


def test_status_starts_nothing(home):
    states = {row["part"]: row["state"] for row in rows("status")}

    assert states.items() >= {"postgres": "down", "mongodb": "down", "airflow": "down"}.items()
    assert not (home / "postgres").exists()


def test_the_demo_deletes_no_folder_that_it_did_not_make(home):
    (home / "demo").mkdir(parents=True)
    (home / "demo" / "cut.mp4").touch()

    assert "holds other files" in reelpulse("demo", succeeds=False).stderr
    assert (home / "demo" / "cut.mp4").exists()


def test_a_server_keeps_its_port_and_moves_when_it_is_taken_unless_it_is_fixed():
    port = Daemon(Settings(), "server").claim_port()
    assert Daemon(Settings(), "server").claim_port() == port

    with socket.create_server(("127.0.0.1", port)):
        assert Daemon(Settings(), "server").claim_port() != port
        with pytest.raises(ReelpulseError, match=f"Port {port} is taken"):
            Daemon(Settings(ports={"server": port}), "server").claim_port()


def test_airflow_is_kept_from_a_proxy_and_from_other_projects_variables(postgres_url, monkeypatch):
    monkeypatch.setenv("no_proxy", "studio.example")
    monkeypatch.setenv("DBT_TARGET", "another")
    monkeypatch.setenv("AIRFLOW__CORE__EXECUTOR", "another")

    variables = airflow.environment(Settings(master_url="http://master:8080"))

    assert variables["no_proxy"] == variables["NO_PROXY"] == "studio.example,127.0.0.1,master"
    assert "another" not in variables.values()


def test_status_names_a_watched_page_that_could_not_be_read(stores):
    page = Source(url="http://127.0.0.1/space/1", site="s", platform="s", kind="creator")
    watch(stores, page)
    with LandingZone(stores) as zone:
        refusal = CutShortError(Outcome.BLOCKED, "HTTP 412")
        note_source_health(zone.database, page, date(2025, 3, 1), 0, refusal)
    start_stores(stores)

    (line,) = (row["detail"] for row in rows("status") if row["part"] == "source")

    assert line == f"{page.url} was not read. 2025-03-01: 0 videos, then blocked (HTTP 412)"
