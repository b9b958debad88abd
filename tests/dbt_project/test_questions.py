"""The cookbook, the dictionary and dbt's own tests, on one published studio."""

import re
from pathlib import Path

import yaml

from plugins.dbt_build import run_dbt
from storage.marts import DBT_PROJECT, declared_marts, declared_views
from tests import invented_studio
from tests.cli import reelpulse
from tests.cookbook import cookbook_queries
from tests.invented_studio import BREAKOUT, SPONSORED

ROOT = Path(__file__).parents[2]


def test_the_cookbook_answers_and_the_unit_tests_pass(studio):
    invented_studio.publish(studio)
    answers = {title: studio.sql(query) for title, query in cookbook_queries().items()}

    assert len(answers) == 21
    assert [title for title, rows in answers.items() if not rows] == []
    first = {title.partition(".")[0]: rows[0] for title, rows in answers.items()}
    titles = dict(studio.sql("select video_id, title from dim_videos"))
    assert first["1"][0] == titles[BREAKOUT]
    assert first["12"][0] == titles[SPONSORED]
    assert first["13"][0] == "advertising"
    assert "取关" in [term for term, *_ in answers[list(answers)[13]]]
    assert first["16"][1] == "quarrel"
    (_, _, _, unsponsored_low, _), (*_, sponsored_high) = answers[list(answers)[16]]
    assert sponsored_high < unsponsored_low
    assert studio.sql("select distinct video_id from video_growth where is_breakout") == [
        (BREAKOUT,)
    ]

    results = run_dbt(studio.settings, "test", "--select=test_type:unit")
    assert [result.status for result in results] == ["pass"] * len(results)
    assert len(results) >= 6

    stale = reelpulse("warehouse", "freshness", succeeds=False)
    assert re.search(r"raw.counters +error +2025-04-04", stale.stdout)


def test_a_sparse_import_gets_sound_answers(studio):
    studio.owner_sql("""
        insert into marts.dim_videos (platform, video_id, category, published_date)
        values ('b', 'closed', '美食', '2025-03-01'), ('b', 'capped', null, '2025-03-01');
        insert into marts.fct_video_daily (platform, video_id, snapshot_date, view_count)
        select platform, video_id, published_date + 7, 10 from marts.dim_videos;
        insert into marts.fct_crawl_coverage (platform, video_id, run_id, outcome)
        select platform, video_id, 'run', video_id from marts.dim_videos;
        insert into marts.fct_comments (platform, comment_id, text, comment_date, is_corrected)
        values ('b', '1', '好看', '2025-03-01', false)
    """)
    queries = {title.partition(".")[0]: query for title, query in cookbook_queries().items()}

    assert studio.sql(queries["5"]) == [("美食", None, None, 1, 10)]
    assert studio.sql(queries["20"]) == [("b", "1", "好看", "")]
    assert studio.sql("select incomplete_video_count from freshness") == [(1,)]


def test_the_dictionary_is_current_and_describes_every_column(stores):
    page = reelpulse("warehouse", "dictionary").stdout
    assert "| None |" not in page
    assert page == (ROOT / "docs" / "dictionary.md").read_text(encoding="utf-8"), (
        "Run `reelpulse warehouse dictionary > docs/dictionary.md` in an empty home."
    )


def test_dbt_docs_are_one_file_without_secrets(studio, tmp_path):
    reelpulse("warehouse", "docs", "--out", tmp_path / "docs.html")
    page = (tmp_path / "docs.html").read_text(encoding="utf-8")
    assert "exposure.reelpulse.dashboards" in page
    password = studio.settings.postgres_url.get_secret_value().split(":")[2].partition("@")[0]
    assert password not in page


def test_the_dashboards_exposure_names_every_mart_that_they_read():
    exposure = yaml.safe_load((DBT_PROJECT / "models" / "exposures.yml").read_bytes())["exposures"][
        0
    ]
    datasets = yaml.safe_load((ROOT / "dashboards" / "datasets.yml").read_bytes())
    words = set(re.findall(r"\w+", " ".join(dataset["sql"] for dataset in datasets.values())))
    read = words & {relation.name for relation in (*declared_marts(), *declared_views())}
    assert sorted(exposure["depends_on"]) == sorted(f"ref('{name}')" for name in read)
