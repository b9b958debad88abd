select offset_seconds, danmaku_count, noise_count, kept_count, positive_count, neutral_count, negative_count
from marts.fct_danmaku_timeline
where platform = %(platform)s and video_id = %(video_id)s and part = %(part)s
order by offset_seconds
