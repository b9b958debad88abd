select
    platform,
    video_id,
    comment_date as day,
    rated_count as count,
    negative_share as share,
    baseline_negative_share as usual_share
from marts.sentiment_turns
inner join {mine} using (platform, video_id)
where is_negative_surge and comment_date >= %(since)s
order by day
