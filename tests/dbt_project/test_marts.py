"""What the marts say about known observations."""

from datetime import date

import pytest

from storage.labels import correct_comment, label_video
from storage.watchlist import Source, watch
from tests.studio import at, comment, counters, coverage, danmaku, video


def test_observations_merge_into_the_marts(studio):
    studio.land(
        video(day=1, title="新标题", creator_id="c1", creator_name="新名字", tags=['a"b', "c\\,d"]),
        video(day=0, title="旧标题", creator_id="c1", creator_name="旧名字", category="美食"),
        counters(day=0, view_count=100, like_count=10),
        counters(day=1, view_count=250, like_count=8),
        counters(day=4, view_count=400),
        counters(day=4, video_id="unseen", view_count=9),
        counters(day=5, video_id="unseen", like_count=1),
        counters(day=6, video_id="unseen", view_count=20),
        comment("top", day=1, text="改过了", like_count=None),
        comment("top", day=0, text="原来的", like_count=7),
        comment("midnight", posted_at=at(0.5)),
        comment("undated", day=3, posted_at=None, video_id="unseen"),
        coverage("gone", day=2),
        coverage("gone", day=5),
        coverage("gone", day=6),
    )
    studio.night()

    assert studio.sql(
        "select video_id, title, category, tags, removed_at from dim_videos order by 1"
    ) == [
        ("unseen", None, None, None, None),
        ("v1", "新标题", "美食", ['a"b', "c\\,d"], at(5)),
    ]
    assert studio.sql("select creator_id, name, is_own from dim_creators") == [
        ("c1", "新名字", False)
    ]
    assert studio.sql("""
        select snapshot_date, view_gain, like_gain, coin_count, gain_day_count, has_fallen
        from fct_video_daily order by video_id, snapshot_date
    """) == [
        (date(2025, 3, 5), None, None, None, None, False),
        (date(2025, 3, 6), None, None, None, None, False),
        (date(2025, 3, 7), 11, None, None, 2, False),
        (date(2025, 3, 1), None, None, None, None, False),
        (date(2025, 3, 2), 150, -2, None, 1, True),
        (date(2025, 3, 5), 150, None, None, 3, False),
    ]
    assert studio.sql(
        "select comment_id, text, like_count, comment_date from fct_comments order by 1"
    ) == [
        ("midnight", "拍得真好", None, date(2025, 3, 2)),
        ("top", "改过了", 7, date(2025, 3, 1)),
        ("undated", "拍得真好", None, date(2025, 3, 4)),
    ]


def test_threads_follow_a_parent_that_arrives_late(studio):
    places = "select comment_id, root_comment_id, depth from fct_comments order by 1"
    studio.land(
        comment("a"),
        comment("c", parent="b"),
        comment("d", parent="c"),
        comment("x", parent="y"),
        comment("y", parent="x"),
    )
    studio.night()
    loop = [("x", None, None), ("y", None, None)]
    assert studio.sql(places) == [("a", "a", 1), ("c", "b", 2), ("d", "b", 3), *loop]

    studio.land(comment("b", parent="a"))
    studio.night()
    assert studio.sql(places) == [("a", "a", 1), ("b", "a", 2), ("c", "a", 3), ("d", "a", 4), *loop]


def test_danmaku_move_to_the_video_that_lists_their_part(studio):
    placed = "select video_id, part from fct_danmaku"
    studio.land(danmaku("d1", video_id="900", part_id="900", offset_ms=0))
    studio.night()
    assert studio.sql(placed) == [("900", 1)]

    studio.land(video(title="两集", part_ids=["899", "900"]))
    studio.night()
    assert studio.sql(placed) == [("v1", 2)]
    assert studio.sql("select video_id from dim_videos") == [("v1",)]


def test_what_people_enter_reaches_the_marts(studio):
    studio.land(video(creator_id="c1"), *(comment(str(n)) for n in range(10)))
    studio.night()

    for n in range(10):
        correct_comment(studio.settings, str(n), None, "negative" if n < 2 else "positive")
    label_video(studio.settings, "v1", None, "spring", None)
    label_video(studio.settings, "v1", None, None, True)
    own = Source(
        url="u", site="s", platform="bilibili", kind="creator", target_id="c1", is_own=True
    )
    watch(studio.settings, own)
    studio.night()

    assert studio.sql("select work_id, is_sponsored from dim_videos") == [("spring", True)]
    assert studio.sql("select is_own from dim_creators") == [(True,)]
    (day,) = studio.sql("""
        select positive_count, neutral_count, negative_count,
            net_sentiment, net_sentiment_low, net_sentiment_high
        from fct_video_sentiment_daily
    """)
    # Wilson's interval for 8 of 10 is 0.4902 to 0.9433.
    assert day == pytest.approx((8, 0, 2, 0.6, 2 * 0.4902 - 1, 2 * 0.9433 - 1), abs=1e-3)
