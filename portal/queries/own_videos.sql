-- A read-only grant is a rival's video.
select platform, video_id, coalesce(videos.title, video_id) as name
from marts.dim_videos as videos
inner join {mine} using (platform, video_id)
where mine.may_correct
order by videos.published_at desc nulls last, video_id asc
limit 1000
