{% set own_columns = 'danmaku_id, part_id, offset_ms, text, sent_at, author_key, mode' %}

with merged as (
    select
        platform,
        danmaku_id,
        {{ latest([
            'video_id', 'part', 'part_id', 'offset_ms', 'text', 'sent_at', 'author_key', 'mode'
        ]) }}
    from {{ observations('danmaku') }} as observation
    inner join {{ ref('stg_changed_danmaku') }} using (platform, danmaku_id)
    group by danmaku_id, platform
),

changed as (
    select
        platform,
        coalesce(parts.video_id, merged.video_id) as video_id,
        coalesce(parts.part, merged.part, 1) as part,
        {{ own_columns }}
    from merged
    left join {{ ref('stg_video_parts') }} as parts using (platform, part_id)
),

timelines as (
    {{ changed_timelines('changed') }}
),

-- Whether a danmaku is noise depends on the others of its timeline, so they are judged again.
neighbours as (
    select platform, video_id, part, {{ own_columns }}
    from {{ published('fct_danmaku') }} as kept
    inner join timelines using (platform, video_id, part)
    where not exists (
        select from {{ ref('stg_changed_danmaku') }} as rebuilt
        where rebuilt.platform = kept.platform and rebuilt.danmaku_id = kept.danmaku_id
    )
)

select
    *,
    md5(text)::uuid as text_hash
from (
    select * from changed
    union all
    select * from neighbours
) as danmaku
