"""The stage and its views, on marts that are filled directly."""

import subprocess
import sys
from importlib import resources

import pytest
import yaml

from ml.topics.filtering import own_filter_file
from ml.topics.knowledge.loading import DEMO_KNOWLEDGE, load, sources_at
from ml.topics.stage import annotate_videos

STORY_FILE = resources.files("crawlers.sample_site") / "story.yaml"
STORED = "select * from raw.topic_candidates order by platform, video_id, qid"


@pytest.fixture
def studio(studio):
    assert annotate_videos(studio.settings) == "No knowledge is loaded."
    load(studio.settings.folder("topics"), sources_at([DEMO_KNOWLEDGE]))
    return studio


def add(studio, video_id, title, tags=None, creator="mei"):
    columns = "platform, video_id, creator_id, title, tags"
    query = f"insert into marts.dim_videos ({columns}) values ('b', %s, %s, %s, %s)"
    studio.owner_sql(query, video_id, creator, title, tags)


def topics(studio, video_id):
    query = "select label_zh from video_topics where video_id = %s order by score desc"
    return [label for (label,) in studio.sql(query, video_id)]


def test_only_changed_channels_are_linked_and_nights_end_where_a_fresh_start_does(studio):
    settings = studio.settings
    add(studio, "1", "外婆的葱油拌面", ["葱油拌面", "上海"])
    add(studio, "2", "三分钟学会溏心蛋", ["溏心蛋"], creator=None)
    add(studio, "3", None)
    assert annotate_videos(settings) == "Linked 3 videos; 2 of them have a topic."
    assert (topics(studio, "1")[0], topics(studio, "2")) == ("葱油拌面", ["溏心蛋"])

    script = (
        "import sys; from ml.topics.stage import *; print(annotate_videos(Settings())); "
        "assert 'numpy' not in sys.modules"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).startswith(b"No video is new")

    add(studio, "4", "上海的生煎", ["生煎"])
    studio.owner_sql("""
        update marts.dim_videos set title = '豆浆', tags = '{豆浆}' where video_id = '3';
        delete from marts.dim_videos where video_id = '2'
    """)
    assert topics(studio, "2") == []
    add(studio, "5", "电饭锅焖饭", creator="lin")
    assert annotate_videos(settings).startswith("Linked 4 videos")
    add(studio, "6", "刀工", creator="lin")
    assert annotate_videos(settings).startswith("Linked 2 videos")
    nightly = studio.owner_sql(STORED)
    studio.owner_sql("delete from raw.topic_channels")
    annotate_videos(settings)
    assert studio.owner_sql(STORED) == nightly

    count = len(studio.sql("select from video_topics"))
    annotate_videos(settings.model_copy(update={"topic_precision": 0.4}))
    assert len(studio.sql("select from video_topics")) > count


def test_verdicts_count_at_once_and_teach_the_filter_about_other_videos(studio):
    for number in range(13):
        add(studio, str(number), f"溏心蛋的第{number}种做法", ["溏心蛋"], creator=None)
    add(studio, "kept", "随便吃点", ["随便", "吃点", "好吃", "喝豆浆吧"])
    annotate_videos(studio.settings)
    assert (topics(studio, "12"), topics(studio, "kept")) == (["溏心蛋"], [])

    studio.owner_sql("""
        insert into app.topic_verdicts
        select 'b', number::text, 'demo:溏心蛋', false from generate_series(0, 11) as number
        union all values ('b', 'kept', 'demo:豆浆', true)
    """)
    assert (topics(studio, "0"), topics(studio, "kept")) == ([], ["豆浆"])
    studio.owner_sql("update marts.dim_videos set tags = null where video_id = 'kept'")
    annotate_videos(studio.settings)
    assert (topics(studio, "12"), topics(studio, "kept")) == ([], ["豆浆"])

    studio.owner_sql("delete from app.topic_verdicts")
    annotate_videos(studio.settings)
    assert topics(studio, "12") == ["溏心蛋"]
    assert not own_filter_file(studio.settings.folder("topics")).exists()


def test_the_sample_sites_videos_get_topics_and_a_category_counts_each_once(studio):
    for video in yaml.safe_load(STORY_FILE.read_bytes())["videos"]:
        add(studio, str(video["aid"]), video["title"], video["tags"], video["by"])
    studio.owner_sql("""
        insert into marts.fct_video_daily
            (platform, video_id, snapshot_date, view_count, view_gain, gain_day_count)
        select 'b', video_id, '2025-03-02', 100, 10, 1 from marts.dim_videos;
        insert into marts.fct_video_sentiment_daily
            (platform, video_id, comment_date, positive_count, neutral_count, negative_count)
        select 'b', video_id, '2025-03-02', 3, 0, 1 from marts.dim_videos
    """)
    assert annotate_videos(studio.settings) == "Linked 7 videos; 7 of them have a topic."

    ((pair_count, count),) = studio.sql(
        "select count(*), count(distinct video_id) as n from video_topics where category = 'Food'"
    )
    assert pair_count > count
    assert studio.sql("""
        select video_count, view_count, week_view_gain, week_net_sentiment from topic_trends
        where is_category and category = 'Food'
    """) == [(count, 100 * count, 10 * count, 0.5)]
    assert studio.sql("""
        select topic, view_gain, positive_count, net_sentiment from topic_daily
        where qid = 'demo:葱油拌面'
    """) == [("葱油拌面 / Scallion oil noodles", 10, 3, 0.5)]
