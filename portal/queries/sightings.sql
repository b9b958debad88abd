select sightings.*, videos.url, coalesce(videos.title, video_id) as name
from app.portal_sighting as sightings
inner join marts.dim_videos as videos using (platform, video_id)
left join {mine} using (platform, video_id)
where sightings.work_id = %(work_id)s
    and sightings.shared_seconds > 0
    and videos.removed_at is null
    and mine.may_correct is not true
order by sightings.shared_seconds desc, video_id asc
