insert into app.topic_verdicts (platform, video_id, qid, is_central)
select platform, video_id, candidates.qid, %(is_central)s
from marts.topic_candidates as candidates
inner join {mine} using (platform, video_id)
where platform = %(platform)s and video_id = %(video_id)s and candidates.qid = %(qid)s
    and mine.may_correct
on conflict (platform, video_id, qid) do update
set is_central = excluded.is_central, decided_at = now()
returning qid
