select platform, video_id, part, rank, start_seconds, end_seconds, lift, typical_texts
from marts.fct_danmaku_highlights
where rank <= 3
