select
    videos.platform,
    videos.video_id,
    media.kind,
    reactions.rank,
    reactions.reaction,
    reactions.share,
    reactions.lift
from {{ ref('dim_videos') }} as videos
inner join {{ source('raw', 'current_media') }} as media using (platform, video_id)
inner join {{ source('raw', 'visual_reactions') }} as reactions on media.digest = reactions.digest
