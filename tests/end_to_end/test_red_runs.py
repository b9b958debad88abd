"""Bad data turns the real DAG red at each gate, and analysts keep the last good data."""

import itertools

import pytest

from crawlers.sample_site import SampleSite
from reelpulse.runs.follow import run_night
from reelpulse.runs.history import latest_run
from reelpulse.runs.launch import launcher
from reelpulse.services.stores import open_home
from storage.errors import ReelpulseError
from storage.watchlist import watch
from tests.cli import reelpulse, rows


@pytest.fixture
def bring(tmp_path):
    """Import lines of CSV, and return their batch's id."""
    names = (tmp_path / f"{number}.csv" for number in itertools.count())

    def import_lines(header, lines):
        path = next(names)
        path.write_text("\n".join([header, *lines]), encoding="utf-8")
        return rows("import", path, "--platform=bilibili")[0]["batch_id"]

    return import_lines


def test_each_gate_stops_its_own_kind_of_bad_data(studio, bring, home):
    comments, counters = "video_id,comment_id,text,like_count", "video_id,snapshot_date,view_count"
    settings = open_home()

    def statuses():
        return {batch["batch_id"]: batch["status"] for batch in rows("batches", "list")}

    def shows_a_failure(gate):
        (page,) = (home / "data_docs" / gate / "validations").rglob("*.html")
        return "unexpected values found" in page.read_text(encoding="utf-8")

    def red_night(gate, cause):
        with pytest.raises(ReelpulseError, match=f"The {gate} gate .*{cause}"):
            run_night(settings, runs)
        assert latest_run(settings).state == "failed"
        assert shows_a_failure(gate)

    with launcher(settings) as runs:
        bring(comments, ["v1,1,拍得真好,3"])
        bring(counters, [f"v{n},2025-03-01,5000" for n in range(4)])
        run_night(settings, runs)
        assert not any(map(shows_a_failure, ("load", "score", "marts")))

        garbled = bring(comments, [f"v1,g{n},锟斤拷锟斤拷{n},0" for n in range(20)])
        bring(comments, ["v1,2,有点无聊,0"])
        red_night("load", "wrongly decoded")
        assert studio.sql("select comment_id from fct_comments order by 1") == [("1",), ("2",)]
        last_good = studio.marts()

        one_sided = bring(
            comments, [f"v1,s{n},太好看了，第{n}次看还是超喜欢,0" for n in range(300)]
        )
        red_night("score", "one class")
        assert studio.marts() == last_good

        zeroed = bring(counters, [f"v{n},2025-03-02,0" for n in range(4)])
        red_night("marts", "half of their views")
        assert studio.marts() == last_good

        assert [batch for batch, status in statuses().items() if status == "held"] == [
            garbled,
            one_sided,
            zeroed,
        ]
        report = {row["part"]: row for row in rows("status")}
        assert "The marts gate" in report["last run"]["detail"]
        assert report["gates"]["state"] == "holding"

        reelpulse("batches", "release", one_sided)
        reelpulse("batches", "discard", garbled, zeroed)
        # A crawl that fails turns the run red too, and keeps nothing else back.
        (home / "settings.toml").write_text('browser = "/bin/false"\ncrawl_shards = 1')
        with SampleSite() as site:
            watch(settings, site.sources()[0])
            with pytest.raises(ReelpulseError, match="does not start"):
                run_night(settings, runs)

    assert studio.sql("select count(*) from fct_comments") == [(302,)]
    assert studio.sql("select min(view_count) from fct_video_daily") == [(5000,)]
    assert "held" not in statuses().values()
