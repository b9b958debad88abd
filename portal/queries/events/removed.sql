select platform, video_id, removed_at::date as day
from marts.dim_videos
inner join {mine} using (platform, video_id)
where removed_at >= %(since)s
