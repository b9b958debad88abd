select
    platform,
    video_id,
    snapshot_date as day,
    daily_view_gain as gain,
    usual_daily_view_gain as usual_gain
from marts.video_growth
inner join {mine} using (platform, video_id)
where is_breakout and snapshot_date >= %(since)s
order by day
