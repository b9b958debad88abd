with readings as (
    select
        platform,
        max(crawls.crawled_at) as read_at,
        coalesce(max(crawls.snapshot_date) - max(videos.published_date), 0) as youngest_days
    from marts.fct_crawl_coverage as crawls
    inner join marts.dim_videos as videos using (platform, video_id)
    inner join {mine} using (platform, video_id)
    where crawls.outcome not in ('blocked', 'unparseable') and videos.removed_at is null
    group by platform
)

select platform, '' as video_id, read_at::date as day
from readings
-- After a month a video is visited less often, but always within a tenth of its age.
where %(now)s > read_at + interval '36 hours'
    + case when youngest_days >= 29 then youngest_days else 0 end * interval '1 day' / 10
