select
    platform,
    count(*) as video_count,
    max(snapshot_date) as last_reading_date,
    max(crawled_at) as last_crawled_at,
    date_part('epoch', now() - max(crawled_at)) / 3600 as hours_since_crawl,
    count(*) filter (where is_incomplete) as incomplete_video_count,
    sum(collected_count)::bigint as collected_count,
    marts.ratio(
        sum(fetched_count) filter (where advertised_count is not null), sum(advertised_count)
    ) as coverage_rate
from {{ ref('video_summary') }}
group by platform
