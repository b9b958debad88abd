select *
from marts.fct_danmaku_highlights
where platform = %(platform)s and video_id = %(video_id)s and part = %(part)s
order by rank
