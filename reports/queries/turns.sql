-- The sharpest recent fall in a video's net sentiment that is beyond both days' intervals.
with days as (
    select
        *,
        lag(net_sentiment) over history as net_before,
        lag(net_sentiment_low) over history as low_before
    from marts.fct_video_sentiment_daily
    where comment_date
        > (select max(seen.comment_date) - 7 from marts.fct_video_sentiment_daily as seen)
    window history as (partition by platform, video_id order by comment_date)
)

select
    days.comment_date as day,
    days.net_before,
    days.net_sentiment,
    coalesce(videos.title, video_id) as title
from days
inner join marts.dim_videos as videos using (platform, video_id)
where days.net_sentiment_high < days.low_before
order by days.net_sentiment - days.net_before
limit 1
