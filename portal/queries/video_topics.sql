select candidates.*, mine.may_correct
from marts.topic_candidates as candidates
inner join {mine} using (platform, video_id)
where platform = %(platform)s and video_id = %(video_id)s
    and (candidates.is_topic or mine.may_correct)
-- A row stays in its place when it is judged.
order by candidates.score desc nulls last, candidates.qid asc
