select
    danmaku.platform,
    danmaku.danmaku_id,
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
    null::double precision as noise_probability
from {{ ref('stg_danmaku') }} as danmaku
left join {{ ref('int_scores') }} as scores using (text_hash)
