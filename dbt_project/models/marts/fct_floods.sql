select platform, video_id, comment_date, text_hash, text, copy_count
from {{ ref('int_flood_changes') }}
where is_flood
