select
    videos.platform,
    videos.video_id,
    covers.rank,
    covers.offset_seconds,
    covers.aesthetic_score,
    covers.sentiment_score,
    covers.concepts,
    covers.faults
from {{ ref('dim_videos') }} as videos
inner join {{ source('raw', 'current_media') }} as media using (platform, video_id)
inner join {{ source('raw', 'visual_covers') }} as covers on media.digest = covers.digest
where media.kind = 'clip'
