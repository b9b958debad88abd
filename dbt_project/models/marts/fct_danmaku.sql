select
    platform,
    danmaku_id,
    danmaku.video_id,
    danmaku.part,
    danmaku.part_id,
    danmaku.offset_ms,
    danmaku.text,
    danmaku.sent_at,
    danmaku.author_key,
    danmaku.mode,
    scores.sentiment,
    scores.sentiment_score,
    scores.model_version,
    noise.noise_probability,
    noise.noise_reason,
    noise.model_version as noise_model_version,
    noise.noise_reason is not null as is_noise
from {{ ref('stg_danmaku') }} as danmaku
left join {{ source('raw', 'scores') }} as scores
    on danmaku.text_hash = scores.text_hash and scores.model_version = {{ champion_version() }}
left join {{ source('raw', 'danmaku_noise') }} as noise using (platform, danmaku_id)
