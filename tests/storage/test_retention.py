import os
import time
from datetime import UTC, datetime, timedelta

import bson
import msgspec
from hypothesis import given
from hypothesis import strategies as st

from crawlers.parsing import parse_page
from reelpulse.services.stores import open_home
from storage import retention
from storage.compaction import COMPACTED, compacted, rows_of
from storage.drafts import new_draft
from storage.landing import LandingZone, Page
from storage.records import Comment, Counters, Video
from storage.settings import Settings
from tests.old_home.opening import lay_out
from tests.studio import Studio, at, comment, counters, danmaku
from tests.traces import traces_of

texts = st.text(st.characters(exclude_categories=["Cs"]), max_size=5)
moments = st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
counts = st.none() | st.integers(0, 10**15)
seen = {"platform": texts, "video_id": texts, "observed_at": moments}
records = st.one_of(
    st.builds(Comment, **seen, comment_id=texts, text=texts, posted_at=st.none() | moments),
    st.builds(Counters, **seen, view_count=counts, snapshot_date=st.none() | st.dates()),
    st.builds(Video, **seen, tags=st.none() | st.lists(texts)),
)


def age(settings, batch_id, days):
    opened_at = datetime.now(UTC) - timedelta(days=days)
    with LandingZone(settings) as zone:
        zone.database.batches.update_one({"_id": batch_id}, {"$set": {"opened_at": opened_at}})
        (opened_at,) = (one.opened_at for one in zone.batches() if one.batch_id == batch_id)
    Studio(settings).owner_sql(
        "update raw.batches set opened_at = %s where batch_id = %s", opened_at, batch_id
    )


def pages_of(settings, batch_id):
    with LandingZone(settings) as zone:
        return list(zone.pages(batch_id))


@given(st.lists(records, max_size=6))
def test_a_compacted_page_gives_the_same_records(rows):
    page = compacted(Page(kind="any", source="", fetched_at=at(0), body=None), rows)
    stored = msgspec.convert(bson.decode(bson.encode(msgspec.structs.asdict(page))), Page)

    def by_type(some):
        return sorted(some, key=lambda row: type(row).__name__)

    assert by_type(rows_of(stored, parse_page)) == by_type(rows)


def test_old_pages_become_their_records_unless_they_could_not_be_read(mongo_url, postgres_url):
    lay_out()
    with LandingZone(open_home()) as zone:
        odd = Page(kind="bilibili.comments", source="odd", fetched_at=at(0), body=[{"new": 1}])
        zone.land(zone.batches()[2], odd)
    age(Settings(), 3, 31)
    landed = pages_of(Settings(), 3)

    for settings in (Settings(), Settings(keep_page_days=32)):
        retention.compact_pages(settings, parse_page)
        retention.expire_texts(settings, parse_page)
        assert pages_of(settings, 3) == landed
    retention.compact_pages(Settings(keep_page_days=30), parse_page)

    kept = pages_of(Settings(), 3)
    assert [page.kind for page in kept] == [COMPACTED] * (len(landed) - 1) + [odd.kind]
    for before, after in zip(landed, kept, strict=True):
        assert list(rows_of(after, parse_page)) == list(rows_of(before, parse_page))


def test_old_words_go_and_counters_and_words_seen_since_stay(studio, monkeypatch):
    old = [comment(str(n), "过期的话") for n in range(20)]
    old += [danmaku("d", "过期的话"), comment("bad", "过期的话", like_count=-1)]
    batch_id = studio.land(*old, comment("again"), counters(view_count=5))
    studio.land(comment("again", day=1))
    studio.night()
    age(studio.settings, batch_id, 31)
    monkeypatch.setenv("REELPULSE_KEEP_TEXT_DAYS", "30")

    studio.night()

    assert studio.sql("select comment_id from fct_comments") == [("again",)]
    assert studio.sql("select comment_count from fct_video_sentiment") == [(1,)]
    assert studio.sql("select view_count from fct_video_daily") == [(5,)]
    amended = studio.marts()
    studio.night(replay=True)
    assert studio.marts() == amended
    assert traces_of(studio.settings, "过期") == set()


def test_what_killed_commands_left_long_ago_is_discarded(stores):
    path, long_ago = stores.folder("media", "shelf") / "clip", time.time() - 2 * 86_400
    with LandingZone(stores) as zone, new_draft(path) as old, new_draft(path) as new:
        for source in ("killed", "running", "killed while it was undone"):
            page = Page(kind="any", source=source, fetched_at=at(0), body=None)
            zone.land(zone.open_batch("import", source), page)
        age(stores, 1, retention.ABANDONED_DAYS + 1)
        zone.mark(3, "is_undone")
        os.utime(old, (long_ago, long_ago))

        retention.discard_leftovers(stores)

        assert [batch.is_undone for batch in zone.batches()] == [True, False, True]
        assert zone.database.pages.distinct("source") == ["running"]
        assert list(path.parent.iterdir()) == [new]


def test_logs_are_shelved_under_a_writer_and_deleted_when_old():
    settings = Settings(keep_log_days=30)
    logs, long_ago = settings.folder("logs"), time.time() - 31 * 86_400
    old, new = (settings.folder("logs", "tasks", run) / "1.log" for run in ("old", "new"))
    for path in (old, new):
        path.touch()
    for path in (old, old.parent, old.parent.parent):
        os.utime(path, (long_ago, long_ago))

    with (logs / "server.log").open("ab", buffering=0) as server:
        server.write(b"before")
        retention.trim_logs(settings)
        server.write(b"after")

    assert (logs / "server.log").read_bytes() == b"after"
    assert [path.read_bytes() for path in logs.glob("earlier/*/server.log")] == [b"before"]
    assert (old.parent.exists(), new.exists()) == (False, True)
