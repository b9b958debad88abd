select
    platform,
    video_id,
    qid,
    topic,
    label_en,
    label_zh,
    category,
    category_zh,
    score,
    coalesce(is_confirmed, false) as is_confirmed
from {{ ref('topic_candidates') }}
where is_topic
