with readings as (
    select distinct on (platform, video_id) *
    from marts.fct_video_daily
    order by platform asc, video_id asc, snapshot_date desc
),

opinions as (
    select
        platform,
        video_id,
        sum(comment_count)::bigint as comment_count,
        sum(positive_count)::bigint as positive_count,
        sum(negative_count)::bigint as negative_count
    from marts.fct_video_sentiment_daily
    group by platform, video_id
),

crawls as (
    select distinct on (platform, video_id) *
    from marts.fct_crawl_coverage
    order by platform asc, video_id asc, crawled_at desc
)

select
    platform,
    video_id,
    creators.name as creator,
    creators.is_own,
    readings.snapshot_date,
    readings.view_count,
    readings.gain_day_count,
    opinions.positive_count,
    opinions.negative_count,
    crawls.outcome,
    crawls.fetched_count,
    crawls.advertised_count,
    coalesce(videos.title, video_id) as title,
    coalesce(opinions.comment_count, 0) as comment_count,
    case
        when readings.snapshot_date = max(readings.snapshot_date) over () then readings.view_gain
    end as view_gain,
    (opinions.positive_count - opinions.negative_count)::double precision
    / nullif(opinions.positive_count + opinions.negative_count, 0) as net_sentiment
from marts.dim_videos as videos
left join marts.dim_creators as creators using (platform, creator_id)
left join readings using (platform, video_id)
left join opinions using (platform, video_id)
left join crawls using (platform, video_id)
order by view_gain desc nulls last, comment_count desc, video_id asc
