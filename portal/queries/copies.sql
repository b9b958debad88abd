-- Each pair with a video of the member's on either side. Other owners' copies come first.
with shown as not materialized (
    select platform, video_id, names.plain_title as name, names.creator, videos.url,
        (platform, video_id) in (select platform, video_id from {mine}) as is_mine
    from marts.video_names as names
    inner join marts.dim_videos as videos using (platform, video_id)
)

select
    pairs.*,
    original.name, original.creator, original.url, original.is_mine,
    later.name as copy_name, later.creator as copy_creator, later.url as copy_url,
    later.is_mine as copy_is_mine
from marts.duplicate_pairs as pairs
inner join shown as original using (platform, video_id)
inner join shown as later on copy_platform = later.platform and copy_video_id = later.video_id
where (original.is_mine or later.is_mine)
    and %(keys)s::text[] <@ array[
        pairs.platform || ':' || pairs.video_id, copy_platform || ':' || copy_video_id
    ]
order by is_same_owner, copy_view_count desc nulls last,
    pairs.platform, pairs.video_id, copy_platform, copy_video_id
limit %(limit)s offset %(offset)s
