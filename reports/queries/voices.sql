select
    classes.sentiment,
    voices.text,
    voices.like_count,
    coalesce(videos.title, video_id) as title
from (values ('positive', 1), ('negative', -1)) as classes (sentiment, direction)
cross join lateral (
    select comments.platform, comments.video_id, comments.text, comments.like_count
    from marts.fct_comments as comments
    where comments.sentiment = classes.sentiment
        and comments.sentiment_score * classes.direction >= 0.6
        and comments.is_spam is not true
        and comments.comment_date
        > (select max(days.comment_date) - 30 from marts.fct_video_sentiment_daily as days)
    order by comments.like_count desc nulls last, comments.comment_id asc
    limit 5
) as voices
inner join marts.dim_videos as videos using (platform, video_id)
order by voices.like_count desc nulls last
