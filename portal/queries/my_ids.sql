select platform, array_agg(video_id) as video_ids
from {mine}
where %(video_id)s is null or (platform, video_id) = (%(platform)s, %(video_id)s)
group by platform
