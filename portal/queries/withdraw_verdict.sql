with allowed as (
    select platform, video_id from {mine}
    where platform = %(platform)s and video_id = %(video_id)s and may_correct
),

withdrawn as (
    delete from app.topic_verdicts
    where qid = %(qid)s and (platform, video_id) in (select * from allowed)
)

-- A second click finds nothing to withdraw, and that is no error.
select * from allowed
