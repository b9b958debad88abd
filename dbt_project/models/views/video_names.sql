-- Postgres leaves the namesakes out of a query that reads neither `video` nor `creator`.
with namesakes as (
    select coalesce(title, video_id) as shared_title
    from {{ ref('dim_videos') }}
    group by coalesce(title, video_id)
    having count(*) > 1
),

creator_namesakes as (
    select coalesce(name, creator_id) as shared_name
    from {{ ref('dim_creators') }}
    group by coalesce(name, creator_id)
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
    coalesce(
        creator_namesakes.shared_name || ' (' || platform || ' ' || creator_id || ')',
        creators.name,
        creator_id,
        'Unknown'
    ) as creator,
    coalesce(creators.is_own, false) as is_own,
    coalesce(videos.title, videos.video_id) as plain_title
from {{ ref('dim_videos') }} as videos
left join {{ ref('dim_creators') }} as creators using (platform, creator_id)
left join namesakes on coalesce(videos.title, videos.video_id) = namesakes.shared_title
left join creator_namesakes on coalesce(creators.name, creator_id) = creator_namesakes.shared_name
