-- Postgres leaves this join out of a query that does not read `video`.
with namesakes as (
    select coalesce(title, video_id) as shared_title
    from {{ ref('dim_videos') }}
    group by coalesce(title, video_id)
    having count(*) > 1
)

select
    platform,
    creator_id,
    videos.video_id,
    coalesce(
        namesakes.shared_title || ' (' || platform || ' ' || videos.video_id || ')',
        videos.title,
        videos.video_id
    ) as video,
    coalesce(creators.name, creator_id, 'Unknown') as creator,
    coalesce(creators.is_own, false) as is_own,
    coalesce(videos.title, videos.video_id) as plain_title
from {{ ref('dim_videos') }} as videos
left join {{ ref('dim_creators') }} as creators using (platform, creator_id)
left join namesakes on coalesce(videos.title, videos.video_id) = namesakes.shared_title
