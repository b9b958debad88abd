insert into app.corrections (platform, comment_id, sentiment)
select platform, comments.comment_id, %(sentiment)s
from marts.fct_comments as comments
inner join {mine} using (platform, video_id)
where platform = %(platform)s and comments.comment_id = %(comment_id)s and mine.may_correct
on conflict (platform, comment_id) do update
set sentiment = excluded.sentiment, corrected_at = now()
returning comment_id
