with clips as (
    select
        platform,
        video_id,
        media.digest,
        media.observed_at,
        videos.creator_id,
        videos.work_id,
        videos.published_at,
        videos.removed_at,
        -- An undated upload counts as the later one.
        coalesce(videos.published_at, 'infinity') as ranked_at
    from {{ source('raw', 'current_media') }} as media
    inner join {{ ref('dim_videos') }} as videos using (platform, video_id)
    where media.kind = 'clip'
)

select
    original.platform,
    original.video_id,
    later.platform as copy_platform,
    later.video_id as copy_video_id,
    matches.similarity,
    matches.is_mirrored,
    (
        select sum((span ->> 'a_end')::numeric - (span ->> 'a_start')::numeric)::float
        from jsonb_array_elements(matches.spans) as span
    ) as shared_seconds,
    matches.spans,
    original.published_at,
    later.published_at as copy_published_at,
    coalesce(original.published_at < later.published_at, false) as is_order_known,
    coalesce(
        (original.platform, original.creator_id) = (later.platform, later.creator_id)
        or original.work_id = later.work_id
        or (original_names.is_own and later_names.is_own),
        false
    ) as is_same_owner,
    {% for prefix, side in [('', 'original'), ('copy_', 'later')] %}
        (
            select daily.view_count from {{ ref('fct_video_daily') }} as daily
            where (daily.platform, daily.video_id) = ({{ side }}.platform, {{ side }}.video_id)
                and daily.view_count is not null
            order by daily.snapshot_date desc
            limit 1
        ) as {{ prefix }}view_count,
    {% endfor %}
    later.removed_at as copy_removed_at,
    greatest(matches.found_at, original.observed_at, later.observed_at) as found_at,
    original.digest,
    later.digest as copy_digest
from {{ source('raw', 'clip_matches') }} as matches
inner join clips as original on matches.digest_a = original.digest
inner join clips as later on matches.digest_b = later.digest
inner join {{ ref('video_names') }} as original_names
    on original.platform = original_names.platform and original.video_id = original_names.video_id
inner join {{ ref('video_names') }} as later_names
    on later.platform = later_names.platform and later.video_id = later_names.video_id
where (original.ranked_at, original.platform, original.video_id)
    < (later.ranked_at, later.platform, later.video_id)
