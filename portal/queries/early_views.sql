select age_days, view_count
from marts.video_growth
where platform = %(platform)s and video_id = %(video_id)s
    and age_days between 0 and %(day_count)s - 1
