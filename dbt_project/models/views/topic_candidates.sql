-- A union and not a full join, so that one video's rows are found by index.
with judged as (
    select platform, video_id, qid, candidates.score, candidates.has_passed, verdicts.is_central
    from {{ source('raw', 'topic_candidates') }} as candidates
    left join {{ source('app', 'topic_verdicts') }} as verdicts using (platform, video_id, qid)
    union all
    select platform, video_id, qid, null as score, false as has_passed, verdicts.is_central
    from {{ source('app', 'topic_verdicts') }} as verdicts
    left join {{ source('raw', 'topic_candidates') }} as candidates using (platform, video_id, qid)
    where candidates.score is null
)

select
    platform,
    video_id,
    qid,
    coalesce(
        nullif(concat_ws(' / ', topics.label_zh, nullif(topics.label_en, topics.label_zh)), ''), qid
    ) as topic,
    topics.label_en,
    topics.label_zh,
    topics.description,
    topics.category,
    topics.category_zh,
    judged.score,
    judged.is_central as is_confirmed,
    coalesce(judged.is_central, judged.has_passed) as is_topic
from judged
inner join {{ source('raw', 'topics') }} as topics using (qid)
-- An undone video leaves at once, without waiting for the stage.
inner join {{ ref('dim_videos') }} using (platform, video_id)
