select snapshot_date as day, sum(daily_view_gain) as view_gain
from marts.video_growth
inner join {mine} using (platform, video_id)
where snapshot_date > (select max(snapshot_date) - %(day_count)s from marts.fct_video_daily)
group by snapshot_date
