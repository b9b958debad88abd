select
    videos.platform,
    videos.video_id,
    media.kind,
    files.sentiment_score,
    files.aesthetic_score,
    files.emotion,
    files.concepts,
    files.concepts_chinese,
    files.faults,
    fusions.sentiment as fused_sentiment,
    fusions.sentiment_score as fused_score,
    files.note,
    files.model_version
from {{ ref('dim_videos') }} as videos
inner join {{ source('raw', 'current_media') }} as media using (platform, video_id)
inner join {{ source('raw', 'visual_files') }} as files on media.digest = files.digest
left join {{ source('raw', 'visual_fusions') }} as fusions
    on files.digest = fusions.digest and fusions.title_hash = md5(videos.title)::uuid
