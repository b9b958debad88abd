select
    platform,
    video_id,
    media.kind,
    digest,
    media.byte_count,
    prints.duration_seconds,
    coalesce(
        media.problem,
        prints.problem,
        case
            when media.kind = 'poster' then 'stored'
            when prints.codes = '' then 'blank'
            when prints.stage = 'matched' then 'matched'
            else 'waiting'
        end
    ) as status,
    coalesce(media.detail, prints.detail) as detail,
    media.observed_at
from {{ source('raw', 'current_media') }} as media
inner join {{ ref('dim_videos') }} using (platform, video_id)
left join {{ source('raw', 'fingerprints') }} as prints using (digest)
