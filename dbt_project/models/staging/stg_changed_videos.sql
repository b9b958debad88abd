with touched as (
    {{ touched_keys('videos', 'video') }}
)

select platform, video_id
from touched
union
-- A danmaku file may have given a part's id as if it were a video's.
select platform, unnest(observation.part_ids) as video_id
from {{ source('raw', 'videos') }} as observation
inner join touched using (platform, video_id)
union
select platform, unnest(video.part_ids) as video_id
from {{ published('dim_videos') }} as video
inner join touched using (platform, video_id)
