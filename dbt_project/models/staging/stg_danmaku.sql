with merged as (
    select
        platform,
        danmaku_id,
        {{ latest([
            'video_id', 'part', 'part_id', 'offset_ms', 'text', 'sent_at', 'author_key', 'mode',
            'weight'
        ]) }}
    from {{ observations('danmaku') }} as observation
    inner join {{ ref('stg_changed_danmaku') }} using (platform, danmaku_id)
    group by danmaku_id, platform
)

select
    platform,
    part_id,
    merged.danmaku_id,
    merged.offset_ms,
    merged.text,
    merged.sent_at,
    merged.author_key,
    merged.mode,
    merged.weight,
    coalesce(parts.video_id, merged.video_id) as video_id,
    coalesce(parts.part, merged.part, 1) as part,
    md5(merged.text)::uuid as text_hash
from merged
left join {{ ref('stg_video_parts') }} as parts using (platform, part_id)
