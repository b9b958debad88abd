with copies as (
    select
        platform,
        video_id,
        count(*) as copy_count,
        count(*) filter (where not is_same_owner) as foreign_copy_count,
        (sum(copy_view_count) filter (where not is_same_owner))::bigint as taken_view_count
    from {{ ref('duplicate_copies') }}
    group by platform, video_id
)

select
    platform,
    video_id,
    earliest.title,
    earliest.creator_id,
    earliest.published_at,
    earliest.view_count,
    copies.copy_count,
    copies.foreign_copy_count,
    copies.taken_view_count,
    marts.ratio(copies.taken_view_count, copies.taken_view_count + earliest.view_count)
        as taken_view_rate
from copies
inner join {{ ref('video_summary') }} as earliest using (platform, video_id)
