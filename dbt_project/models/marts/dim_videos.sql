with last_seen as (
    select platform, video_id, max(counters.observed_at) as seen_at
    from {{ observations('counters') }} as counters
    inner join {{ ref('stg_changed_videos') }} using (platform, video_id)
    group by platform, video_id
),

removals as (
    select platform, video_id, min(coverage.observed_at) as removed_at
    from {{ observations('coverage') }} as coverage
    inner join {{ ref('stg_changed_videos') }} using (platform, video_id)
    left join last_seen using (platform, video_id)
    where coverage.outcome = 'gone'
        and coverage.observed_at > coalesce(last_seen.seen_at, '-infinity')
    group by platform, video_id
)

select
    videos.*,
    removals.removed_at,
    labels.work_id,
    labels.is_sponsored,
    {{ local_date('videos.published_at') }} as published_date
from {{ ref('stg_videos') }} as videos
left join removals using (platform, video_id)
left join {{ source('app', 'video_labels') }} as labels using (platform, video_id)
-- A danmaku file's stand-in for a video gives way to the real one.
where videos.title is not null or not exists (
    select from {{ ref('stg_video_parts') }} as parts
    where parts.platform = videos.platform
        and parts.part_id = videos.video_id
        and parts.video_id != videos.video_id
)
