-- Where the dates cannot tell which is the copy, both owners hear of it.
with granted as (select platform, video_id from {mine}),

repeats as (
    select platform, video_id, copy_platform, copy_video_id, copy_view_count, found_at
    from marts.duplicate_pairs
    where not is_same_owner and copy_removed_at is null
    union all
    select copy_platform, copy_video_id, platform, video_id, view_count, found_at
    from marts.duplicate_pairs
    where not is_same_owner and not is_order_known
)

select
    repeats.platform,
    repeats.video_id,
    found_at::date as day,
    copy_platform || ':' || copy_video_id as copy,
    other.plain_title as title,
    other.creator,
    copy_view_count as views
from repeats
inner join granted using (platform, video_id)
inner join marts.video_names as other
    on copy_platform = other.platform and copy_video_id = other.video_id
where found_at >= %(since)s
    and (%(sees_all)s or (copy_platform, copy_video_id) not in (select * from granted))
order by copy_view_count desc nulls last
