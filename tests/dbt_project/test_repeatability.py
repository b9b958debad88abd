"""A night amends the marts. Whatever the order of events, it must end where a replay does."""

import random

import psycopg2
import pytest

from storage import batches, publisher
from storage.connections import analyst_login, transaction
from storage.labels import correct_comment
from tests.studio import at, comment, counters, coverage, danmaku, video

TEXTS = [
    "太好看了",
    "难看死了",
    "几点更新？",
    "一般吧",
    "剪辑真棒[doge]",
    "又是广告，取关了",
    "第一",
]


def messy_batch(rng):
    """Few ids and unordered days, so that rows repeat, arrive late, change and move."""

    def seen():
        return {"day": rng.randrange(6), "video_id": f"v{rng.randrange(3)}"}

    def maybe(value):
        return rng.choice([value, None])

    for _ in range(3):
        parts = maybe([f"p{rng.randrange(3)}"])
        yield video(
            title=maybe(rng.choice(TEXTS)), creator_id=maybe("c1"), part_ids=parts, **seen()
        )
        yield counters(view_count=maybe(rng.randrange(1000, 1500)), like_count=5, **seen())
        yield coverage(rng.choice(["complete", "gone"]), **seen())
    for _ in range(40):
        yield comment(
            str(rng.randrange(80)),
            rng.choice(TEXTS),
            parent=maybe(str(rng.randrange(90))),
            root_comment_id=maybe(maybe(str(rng.randrange(10)))),
            posted_at=maybe(at(8 * rng.randrange(3))),
            like_count=maybe(rng.randrange(50)),
            **seen(),
        )
    for _ in range(10):
        place = {"part_id": maybe(f"p{rng.randrange(3)}"), "offset_ms": rng.randrange(60_000)}
        yield danmaku(str(rng.randrange(25)), rng.choice(TEXTS), **place, **seen())


def test_nights_of_late_repeated_edited_and_undone_rows_equal_a_replay(studio):
    rng = random.Random(2)
    studio.land(*messy_batch(rng), comment("kept"))
    regretted = studio.land(*messy_batch(rng), comment("regretted", video_id="only here"))
    studio.night()
    studio.sql("create view sandbox.mine as select comment_id from fct_comments")

    repeated = list(messy_batch(rng))
    studio.land(*repeated)
    correct_comment(studio.settings, "kept", None, "negative")
    studio.night()

    studio.land(*repeated, *messy_batch(rng))
    batches.discard(studio.settings, [regretted])
    studio.night()

    amended = studio.marts()
    assert len(amended["fct_comments"]) > 50
    assert studio.sql("select from mine where comment_id = 'regretted'") == []
    assert studio.sql("select from dim_videos where video_id = 'only here'") == []

    assert studio.night() == 0
    assert studio.night(replay=True) == 0
    assert studio.marts() == amended

    # A replay does not lean on what was published: it repairs it.
    studio.owner_sql("""
        update marts.fct_comments set depth = 9;
        update marts.fct_video_sentiment_daily set comment_count = 999;
        insert into marts.dim_videos (platform, video_id) values ('stray', 'stray')
    """)
    assert studio.night(replay=True) > 0
    assert studio.marts() == amended
    assert len(studio.sql("select * from mine")) == len(amended["fct_comments"])


def test_readers_neither_wait_nor_see_half_a_night(studio, monkeypatch):
    studio.land(comment("1"))
    studio.night()
    before, seen_meanwhile = studio.marts(), []
    apply = publisher._apply

    def apply_and_look(*arguments):
        changed_count = apply(*arguments)
        seen_meanwhile.append(studio.marts() == before)
        return changed_count

    monkeypatch.setattr(publisher, "_apply", apply_and_look)
    studio.land(comment("2"), counters(view_count=1))
    with transaction(studio.settings, analyst_login(studio.settings)) as long_query:
        long_query.execute("select * from fct_comments")
        studio.night()

    assert set(seen_meanwhile) == {True}
    assert studio.marts() != before


@pytest.mark.parametrize(
    "statement",
    [
        "delete from marts.fct_comments",
        "create table marts.mine ()",
        "select * from raw.comments",
        "select * from app.watchlist",
        "create table build.mine ()",
    ],
)
def test_the_analyst_may_only_read_the_marts(studio, statement):
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        studio.sql(statement)
