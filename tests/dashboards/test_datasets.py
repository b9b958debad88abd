"""The datasets' own SQL, without Superset."""

import yaml

from reelpulse.services.superset_assets import DASHBOARDS


def test_videos_that_share_a_title_are_not_added_together(studio):
    studio.owner_sql("""
        insert into marts.dim_videos (platform, video_id, title)
        values ('a', '1', '预告'), ('a', '2', '预告'), ('b', '1', '预告'), ('b', '3', '正片');
        insert into marts.fct_video_daily (platform, video_id, snapshot_date, view_count)
        select platform, video_id, '2025-03-01', 10 from marts.dim_videos
    """)
    videos = yaml.safe_load((DASHBOARDS / "datasets.yml").read_bytes())["videos"]
    views, _ = videos["metrics"]["Views"]

    totals = studio.sql(f"select video, {views} from ({videos['sql']}) as dataset group by video")

    assert dict(totals) == {"预告 (a 1)": 10, "预告 (a 2)": 10, "预告 (b 1)": 10, "正片": 10}
