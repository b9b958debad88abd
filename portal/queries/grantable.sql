-- Creators and videos that a member has been granted, then those that match a search.
with everything as (
    select 'creator' as kind, platform, creator_id as target_id, name from marts.dim_creators
    union all
    select 'video', platform, video_id, title from marts.dim_videos
),

grants as (
    select * from app.portal_grant where member_id = %(member_id)s
)

select
    kind,
    platform,
    target_id,
    coalesce(everything.name, target_id) as name,
    grants.id as grant_id,
    grants.may_correct
from everything
full join grants using (kind, platform, target_id)
where grants.id is not null
    or strpos(lower(concat_ws(' ', everything.name, target_id)), lower(%(search)s)) > 0
order by grants.id is null, kind, everything.name
limit (select count(*) + 20 from grants)
