select
    platform,
    creator_id,
    videos.video_id,
    coalesce(videos.title, videos.video_id) as video,
    coalesce(creators.name, creator_id, 'Unknown') as creator,
    coalesce(creators.is_own, false) as is_own
from {{ ref('dim_videos') }} as videos
left join {{ ref('dim_creators') }} as creators using (platform, creator_id)
