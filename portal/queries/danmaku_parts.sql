select distinct part
from marts.fct_danmaku_timeline
where platform = %(platform)s and video_id = %(video_id)s
order by part
