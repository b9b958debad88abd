select
    platform,
    video_id,
    {{ latest([
        'creator_id', 'title', 'description', 'duration_seconds', 'director', 'cast_names',
        'category', 'tags', 'poster_url', 'published_at', 'url', 'part_ids'
    ]) }}
from {{ observations('videos') }} as observation
inner join {{ ref('stg_changed_videos') }} using (platform, video_id)
group by platform, video_id
