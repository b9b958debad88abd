-- Following pairs only forwards in time, a compilation does not join its sources into one cluster.
with recursive pairs as (
    select * from {{ ref('duplicate_pairs') }}
),

descendants as (
    select platform, video_id, published_at, copy_platform, copy_video_id
    from pairs
    where not exists (
        select 1 from pairs as earlier
        where earlier.copy_platform = pairs.platform and earlier.copy_video_id = pairs.video_id
    )
    union
    select
        descendants.platform,
        descendants.video_id,
        descendants.published_at,
        pairs.copy_platform,
        pairs.copy_video_id
    from descendants
    inner join pairs
        on descendants.copy_platform = pairs.platform and descendants.copy_video_id = pairs.video_id
)

select distinct on (copy_platform, copy_video_id)
    copy_platform,
    copy_video_id,
    descendants.platform,
    descendants.video_id,
    pairs.copy_published_at,
    pairs.copy_view_count,
    pairs.copy_removed_at,
    pairs.is_same_owner
    and (pairs.platform, pairs.video_id) = (descendants.platform, descendants.video_id)
        as is_same_owner
from descendants
inner join pairs using (copy_platform, copy_video_id)
order by
    copy_platform asc, copy_video_id asc, descendants.published_at asc, descendants.platform asc,
    descendants.video_id asc, is_same_owner desc
