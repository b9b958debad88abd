-- The sharpest fall of the last week.
select
    turns.comment_date as day,
    turns.baseline_net_sentiment as net_before,
    turns.net_sentiment,
    coalesce(videos.title, video_id) as title
from marts.sentiment_turns as turns
inner join marts.dim_videos as videos using (platform, video_id)
where turns.turn = 'down'
    and turns.comment_date > (
        select max(seen.comment_date) - 7 from marts.fct_video_sentiment_daily as seen
    )
order by turns.net_sentiment - turns.baseline_net_sentiment
limit 1
