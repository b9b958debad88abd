from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from storage import loader
from storage.landing import LandingZone, Page
from storage.masking import storable
from storage.records import Refusal
from tests.studio import at, comment, counters, video


def land_page(studio, kind="import", is_sealed=True):
    with LandingZone(studio.settings) as zone:
        batch = zone.open_batch(kind, "test")
        zone.land(batch, Page(kind="test", source="a page", fetched_at=at(0), body=None))
        if is_sealed:
            zone.seal(batch)
    return batch.batch_id


def load_rows(studio, *rows):
    batch_id = land_page(studio)
    loader.load(studio.settings, lambda page: rows)
    return batch_id


AWKWARD = st.text(st.sampled_from("好\\.\"',\n\r\t{}N \x00\ud83d😀"), max_size=8).map("字{}".format)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(AWKWARD, min_size=10, max_size=30))
def test_any_text_is_stored_as_written_but_for_unstorable_characters(studio, texts):
    batch_id = load_rows(studio, video(tags=texts), *(comment("1", text) for text in texts))

    stored = "select text from raw.comments where batch_id = %s order by position"
    assert [text for (text,) in studio.owner_sql(stored, batch_id)] == list(map(storable, texts))
    tags = "select tags from raw.videos where batch_id = %s and tags is not null"
    assert studio.owner_sql(tags, batch_id) == [(list(map(storable, texts)),)]


@pytest.mark.parametrize(
    ("bad_row", "reason"),
    [
        (comment(""), "comment_id is empty"),
        (comment("x" * 3000), "comment_id is empty or longer"),
        (comment("2", parent="x" * 3000), "parent_comment_id is longer"),
        (comment("2", ""), "text is empty"),
        (comment("2", "\x00"), "text is empty"),
        (comment("2", like_count=-1), "like_count is negative"),
        (counters(view_count=2**70), "view_count is negative or impossibly large"),
        (comment("2", posted_at=at(-20_000)), "posted_at is before 2000"),
        (comment("2", posted_at=at(20_000)), "posted_at is before 2000 or in the future"),
        (
            comment("2", posted_at=datetime.fromisoformat("2025-03-01")),
            "posted_at has no time zone",
        ),
        (Refusal(reason="line 7: no text"), "line 7"),
    ],
)
def test_a_bad_row_is_quarantined_and_the_rest_go_on(studio, bad_row, reason):
    load_rows(studio, bad_row, comment("1"))

    assert studio.owner_sql("select comment_id from raw.comments") == [("1",)]
    ((stated,),) = studio.owner_sql("select reason from raw.quarantine")
    assert stated.startswith(reason)
    assert studio.owner_sql("select record_count, quarantined_count from raw.batches") == [(1, 1)]


def test_a_parser_that_fails_costs_only_the_rest_of_its_page(studio):
    def parse(page):
        yield comment("1")
        raise KeyError("replies")

    land_page(studio)
    loader.load(studio.settings, parse)

    assert studio.owner_sql("select comment_id from raw.comments") == [("1",)]
    assert studio.owner_sql("select reason, content from raw.quarantine") == [
        ("The parser of test failed: KeyError('replies')", "a page")
    ]


def test_a_batch_that_postgres_refuses_does_not_stop_the_others(studio):
    land_page(studio)
    land_page(studio)
    pages = iter([[comment("1", is_creator="perhaps")], [comment("2")]])

    loader.load(studio.settings, lambda page: next(pages))

    assert studio.owner_sql("select comment_id from raw.comments") == [("2",)]
    assert studio.owner_sql("select record_count from raw.batches order by batch_id") == [
        (0,),
        (1,),
    ]


def test_a_killed_crawl_is_loaded_but_an_unfinished_import_waits_for_its_seal(studio):
    unfinished = land_page(studio, "import", is_sealed=False)
    killed = land_page(studio, "crawl", is_sealed=False)
    loaded = "select batch_id from raw.comments order by 1"

    loader.load(studio.settings, lambda page: [comment("1")])
    assert studio.owner_sql(loaded) == [(killed,)]

    with LandingZone(studio.settings) as zone:
        zone.seal(zone.batches()[0])
    assert loader.load(studio.settings, lambda page: [comment("1")]) == 1
    assert studio.owner_sql(loaded) == [(unfinished,), (killed,)]
