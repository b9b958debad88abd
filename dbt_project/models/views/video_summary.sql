select
    videos.platform,
    videos.video_id,
    videos.title,
    videos.url,
    videos.creator_id,
    creators.name as creator_name,
    coalesce(creators.is_own, false) as is_own,
    videos.category,
    videos.tags,
    videos.duration_seconds,
    videos.published_at,
    videos.removed_at,
    videos.work_id,
    videos.is_sponsored,
    reading.snapshot_date,
    reading.view_gain,
    reading.gain_day_count,
    {% for name in ['view', 'like', 'comment', 'danmaku', 'favourite', 'coin', 'share'] %}
        reading.{{ name }}_count,
    {% endfor %}
    {% for name in ['like', 'comment', 'favourite', 'coin', 'share'] %}
        marts.ratio(reading.{{ name }}_count, reading.view_count) as {{ name }}_rate,
    {% endfor %}
    coalesce(opinions.comment_count, 0) as collected_count,
    opinions.spam_count,
    opinions.positive_count,
    opinions.neutral_count,
    opinions.negative_count,
    opinions.net_sentiment,
    opinions.net_sentiment_low,
    opinions.net_sentiment_high,
    opinions.weighted_net_sentiment,
    crawl.outcome,
    crawl.crawled_at,
    crawl.fetched_count,
    crawl.advertised_count,
    marts.ratio(crawl.fetched_count, crawl.advertised_count) as coverage_rate,
    coalesce(crawl.outcome not in ('complete', 'closed', 'gone'), false) as is_incomplete
from {{ ref('dim_videos') }} as videos
left join {{ ref('dim_creators') }} as creators
    on videos.platform = creators.platform and videos.creator_id = creators.creator_id
left join {{ ref('fct_video_sentiment') }} as opinions
    on videos.platform = opinions.platform and videos.video_id = opinions.video_id
left join lateral (
    select * from {{ ref('fct_video_daily') }} as daily
    where daily.platform = videos.platform and daily.video_id = videos.video_id
    order by daily.snapshot_date desc
    limit 1
) as reading on true
left join lateral (
    select * from {{ ref('fct_crawl_coverage') }} as coverage
    where coverage.platform = videos.platform and coverage.video_id = videos.video_id
    order by coverage.crawled_at desc
    limit 1
) as crawl on true
