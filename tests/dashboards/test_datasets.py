"""The datasets' own SQL, without Superset."""

import yaml

from reelpulse.services.superset_assets import DASHBOARDS


def test_videos_and_creators_that_share_a_name_are_not_added_together(studio):
    studio.owner_sql("""
        insert into marts.dim_videos (platform, video_id, title, creator_id) values
            ('a', '1', '预告', 'x'), ('a', '2', '预告', 'y'),
            ('b', '1', '预告', 'x'), ('b', '3', '正片', 'x');
        insert into marts.dim_creators (platform, creator_id, name)
        values ('a', 'x', '小梅'), ('a', 'y', '小梅'), ('b', 'x', '阿兰');
        insert into marts.fct_video_daily (platform, video_id, snapshot_date, view_count)
        select platform, video_id, '2025-03-01', 10 from marts.dim_videos
    """)
    videos = yaml.safe_load((DASHBOARDS / "datasets.yml").read_bytes())["videos"]
    views, _ = videos["metrics"]["Views"]

    def views_by(name):
        return dict(studio.sql(f"select {name}, {views} from ({videos['sql']}) as rows group by 1"))

    assert views_by("video") == {"预告 (a 1)": 10, "预告 (a 2)": 10, "预告 (b 1)": 10, "正片": 10}
    assert views_by("creator") == {"小梅 (a x)": 10, "小梅 (a y)": 10, "阿兰": 20}
