select platform, video_id, comment_date as day, %(word)s as word, count(*) as count
from marts.fct_comments
inner join {mine} using (platform, video_id)
where words @> %(words)s::text[] and comment_date >= %(since)s and is_spam is not true
group by platform, video_id, comment_date
order by day
