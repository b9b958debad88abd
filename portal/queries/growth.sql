select
    snapshot_date as day,
    age_days,
    view_count,
    daily_view_gain as view_gain,
    usual_view_count,
    usual_view_count_low,
    usual_view_count_high,
    usual_daily_view_gain,
    view_ratio
from marts.video_growth
where platform = %(platform)s and video_id = %(video_id)s
    and snapshot_date > %(last_day)s::date - %(day_count)s
order by snapshot_date
