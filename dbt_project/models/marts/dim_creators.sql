with videos as {{ after_publishing('dim_videos', ['platform', 'video_id', 'creator_id']) }},

names as (
    select platform, creator_id, {{ latest(['creator_name']) }}
    from {{ observations('videos') }} as observation
    where creator_name is not null
    group by platform, creator_id
),

creators as (
    select
        videos.platform,
        videos.creator_id,
        bool_or(own.url is not null) as is_own
    from videos
    left join {{ source('app', 'watchlist') }} as own
        on own.is_own
            and videos.platform = own.platform
            and own.target_id = case own.kind
                when 'creator' then videos.creator_id
                when 'video' then videos.video_id
            end
    where videos.creator_id is not null
    group by videos.platform, videos.creator_id
)

select
    platform,
    creator_id,
    names.creator_name as name,
    creators.is_own
from creators
left join names using (platform, creator_id)
