select summary.*, mine.may_correct, coalesce(summary.title, video_id) as name
from marts.video_summary as summary
inner join {mine} using (platform, video_id)
where platform = %(platform)s and video_id = %(video_id)s
