from datetime import date, datetime
from importlib import resources
from zoneinfo import ZoneInfo

import pytest
from airflow.dag_processing.dagbag import DagBag

from ml.training_stage import challenge_champion
from plugins.nights import day_closed_by


@pytest.fixture
def dags():
    bag = DagBag(str(resources.files("dags")))
    assert bag.import_errors == {}
    return bag.dags


def test_every_dag_has_a_note_and_every_task_a_time_out_and_retries(dags):
    assert {"nightly", "training"} <= dags.keys()
    for dag in dags.values():
        assert "When it is red" in dag.doc_md
        assert dag.max_active_runs == 1
        for task in (task for task in dag.tasks if task.task_type != "EmptyOperator"):
            assert task.execution_timeout
            assert task.retries


def test_nothing_is_published_before_the_three_gates_and_every_failure_reaches_the_end(dags):
    nightly = dags["nightly"]

    before_publishing = nightly.get_task("publish").get_flat_relative_ids(upstream=True)
    assert {"load_gate", "score_gate", "marts_gate"} <= before_publishing
    (last,) = nightly.leaves
    assert last.upstream_task_ids == {"tidy"}
    assert nightly.get_task("tidy").upstream_task_ids == {"crawl", "publish"}
    assert nightly.get_task("crawl").is_mapped


@pytest.mark.parametrize(
    ("moment", "is_scheduled", "day"),
    [
        ("2025-03-01T16:30Z", True, 1),  # 00:30 on the 2nd closes the 1st.
        ("2025-03-02T09:00+08:00", True, 1),  # A missed night, made up in the morning.
        ("2025-03-02T15:00+08:00", True, 2),
        ("2025-03-02T01:00+08:00", False, 1),
        ("2025-03-02T09:00+08:00", False, 2),
    ],
)
def test_a_run_closes_the_nearest_day(moment, is_scheduled, day):
    zone = ZoneInfo("Asia/Shanghai")

    closed = day_closed_by(datetime.fromisoformat(moment), zone, is_scheduled=is_scheduled)

    assert closed == date(2025, 3, day)


def test_training_reads_both_labelled_files_and_corrections(studio):
    labelled = studio.settings.folder("labels") / "mine.csv"
    labelled.write_text("text,label\n真不错,positive\n太差了,negative\n", encoding="utf-8")
    studio.owner_sql("""
        insert into marts.fct_comments (platform, comment_id, text) values ('p', '1', '就这');
        insert into app.corrections values ('p', '1', 'negative')
    """)

    assert challenge_champion(studio.settings).endswith("and there are 3.")
