"""Real comments, through the commands and the real DAG."""

from benchmarks.crawl_table import read_rows, videos_from_rows
from crawlers.sample_site import QUICK_SETTINGS, SampleSite
from storage.masking import mask_text
from tests.cli import reelpulse, rows

THREADS = "comments/bilibili_threads.tsv.gz"
PLACES = "select comment_id, parent_comment_id, root_comment_id, depth from fct_comments"


def places(comments):
    """Each comment's parent, root and depth, worked out the slow and obvious way."""
    parent_of = {comment["id"]: comment["parent_id"] for comment in comments}
    for comment in comments:
        chain = [comment["id"]]
        while parent_of.get(chain[-1], "0") != "0":
            chain.append(parent_of[chain[-1]])
        yield chain[0], chain[1] if chain[1:] else None, chain[-1], len(chain)


def test_an_imported_table_is_published_once_threaded_and_scored(shared_data, studio):
    comments = read_rows(shared_data / THREADS)

    reelpulse("import", shared_data / THREADS)
    reelpulse("run")

    assert len(comments) == 99_160
    assert sorted(studio.sql(PLACES), key=str) == sorted(places(comments), key=str)
    assert set(studio.sql("select comment_id, video_id, text, like_count from fct_comments")) == {
        (row["id"], row["episode"], mask_text(row["text"]), int(row["likes"])) for row in comments
    }
    # The rest are in languages that no model reads, such as Japanese.
    (scored,) = rows(
        "sql", "select count(sentiment), count(model_version) as seen from fct_comments"
    )
    assert scored["seen"] == 99_160
    assert scored["count"] > 99_000

    before = studio.marts()
    reelpulse("import", shared_data / THREADS)
    reelpulse("run")
    assert studio.marts() == before


def test_crawled_comments_arrive_whole_and_a_second_run_changes_nothing(
    shared_data, studio, monkeypatch
):
    everything = read_rows(shared_data / THREADS)
    root_of = {comment_id: root for comment_id, _, root, _ in places(everything)}
    episode = [row for row in everything if row["episode"] == "86"]
    roots = {root_of[row["id"]] for row in episode[::150]}
    comments = [row for row in episode if root_of[row["id"]] in roots]
    for name, value in QUICK_SETTINGS.items():
        monkeypatch.setenv(f"REELPULSE_{name.upper()}", str(value))

    with SampleSite(videos=videos_from_rows(comments)) as site:
        reelpulse("watch", "add", f"{site.url}/video/{site.videos[0].bvid}", "--site=bilibili")
        reelpulse("run")
        first = studio.marts()
        reelpulse("run")

    expected = set(places(comments))
    asked_for = {place for place in expected if place[-1] <= 3}
    assert len(asked_for) > 500
    assert {place[-1] for place in expected} >= {1, 2, 3, 4}
    assert asked_for <= set(studio.sql(PLACES)) <= expected
    assert studio.sql("select distinct outcome from fct_crawl_coverage") == [("complete",)]
    assert studio.marts() == first
