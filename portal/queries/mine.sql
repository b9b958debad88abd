-- The one rule of who sees which video.
select platform, video_id, true as may_correct
from marts.dim_videos
where %(sees_all)s
union all
select platform, video_id, bool_or(may_correct)
from (
    select platform, target_id as video_id, may_correct
    from app.portal_grant
    where member_id = %(member_id)s and kind = 'video'
    union all
    select videos.platform, videos.video_id, grants.may_correct
    from app.portal_grant as grants
    inner join marts.dim_videos as videos
        on grants.platform = videos.platform and grants.target_id = videos.creator_id
    where grants.member_id = %(member_id)s and grants.kind = 'creator'
) as granted
where not %(sees_all)s
group by platform, video_id
