select
    platform,
    video_id,
    snapshot_date as day,
    view_count
from marts.fct_video_daily
where snapshot_date > (select max(daily.snapshot_date) - 30 from marts.fct_video_daily as daily)
