with published_parts as (
    select video.platform, parts.part_id, video.video_id, parts.part
    from {{ published('dim_videos') }} as video,
        unnest(video.part_ids) with ordinality as parts (part_id, part)
),

moved_parts as (
    select platform, part_id
    from {{ ref('stg_video_parts') }} as tonight
    full join published_parts using (platform, part_id, video_id, part)
    where tonight.video_id is null or published_parts.video_id is null
)

{{ touched_keys('danmaku', 'danmaku') }}
union
select platform, danmaku.danmaku_id
from {{ published('fct_danmaku') }} as danmaku
inner join moved_parts using (platform, part_id)
