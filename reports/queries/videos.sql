select
    platform,
    video_id,
    creator_name as creator,
    is_own,
    snapshot_date,
    view_count,
    gain_day_count,
    collected_count as comment_count,
    positive_count,
    negative_count,
    net_sentiment,
    outcome,
    fetched_count,
    advertised_count,
    is_incomplete,
    coalesce(title, video_id) as title,
    -- Old videos are read rarely, and their last gain is no news.
    case when snapshot_date >= max(snapshot_date) over () - 1 then view_gain end as view_gain
from marts.video_summary
order by view_gain desc nulls last, comment_count desc, video_id asc
