with videos as (
    select platform, video_id, part_ids from {{ ref('stg_videos') }}
    union all
    select platform, video_id, part_ids from {{ published('dim_videos') }} as kept
    where not exists (
        select from {{ ref('stg_changed_videos') }} as changed
        where changed.platform = kept.platform and changed.video_id = kept.video_id
    )
)

select distinct on (videos.platform, parts.part_id)
    videos.platform,
    parts.part_id,
    videos.video_id,
    parts.part
from videos, unnest(videos.part_ids) with ordinality as parts (part_id, part)
order by videos.platform, parts.part_id, videos.video_id, parts.part
