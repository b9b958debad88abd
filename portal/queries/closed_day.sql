-- The last day that is wholly in. A run after midnight closes a crawled day; failing that, noon does.
select max(coalesce(crawled.day, greatest(counted.day, commented.day))) as day
from {mine}
cross join lateral (
    select
        max(snapshot_date)
        filter (where snapshot_date < greatest(crawled_at::date, %(open_day)s)) as day,
        count(*)
    from marts.fct_crawl_coverage
    where (platform, video_id) = (mine.platform, mine.video_id)
) as crawled
cross join lateral (
    select max(snapshot_date) as day from marts.fct_video_daily
    where (platform, video_id) = (mine.platform, mine.video_id)
        and snapshot_date < %(today)s and crawled.count = 0
) as counted
cross join lateral (
    select max(comment_date) as day from marts.fct_video_sentiment_daily
    where (platform, video_id) = (mine.platform, mine.video_id)
        and comment_date < %(today)s and crawled.count = 0
) as commented
