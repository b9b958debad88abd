select
    aspect,
    sum(comment_count)::bigint as comment_count,
    sum(positive_count)::bigint as positive_count,
    sum(comment_count - positive_count - negative_count)::bigint as neutral_count,
    sum(negative_count)::bigint as negative_count,
    marts.net_sentiment(sum(positive_count), sum(negative_count)) as net_sentiment
from marts.fct_video_aspect_daily
where platform = %(platform)s and video_id = %(video_id)s
group by aspect
order by comment_count desc, aspect asc
