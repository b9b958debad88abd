select
    comment_date as day,
    sum(positive_count)::bigint as positive,
    sum(neutral_count)::bigint as neutral,
    sum(negative_count)::bigint as negative
from marts.fct_video_sentiment_daily
where comment_date
    > (select max(days.comment_date) - 30 from marts.fct_video_sentiment_daily as days)
group by comment_date
