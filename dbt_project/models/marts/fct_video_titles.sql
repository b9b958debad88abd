with sightings as (
    select
        platform,
        video_id,
        title,
        observed_at,
        batch_id,
        position,
        title is distinct from lag(title) over (
            partition by platform, video_id order by observed_at, batch_id, position
        ) as is_change
    from {{ observations('videos') }} as observation
    inner join {{ ref('stg_changed_videos') }} using (platform, video_id)
    where title is not null
),

numbered as (
    select
        *,
        count(*) filter (where is_change) over (
            partition by platform, video_id order by observed_at, batch_id, position
        ) as title_number
    from sightings
)

select
    platform,
    video_id,
    title_number,
    title,
    min(observed_at) as first_seen_at,
    max(observed_at) as last_seen_at
from numbered
group by platform, video_id, title_number, title
