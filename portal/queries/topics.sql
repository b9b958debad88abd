select
    topics.qid,
    topics.label_en,
    topics.label_zh,
    topics.category,
    topics.category_zh,
    count(*) as video_count,
    sum(videos.view_count)::bigint as view_count,
    sum(weeks.week_view_gain)::bigint as week_view_gain,
    sum(weeks.prior_view_gain)::bigint as prior_view_gain,
    sum(videos.positive_count)::bigint as positive_count,
    sum(videos.neutral_count)::bigint as neutral_count,
    sum(videos.negative_count)::bigint as negative_count,
    marts.net_sentiment(sum(videos.positive_count), sum(videos.negative_count)) as net_sentiment
from marts.video_topics as topics
inner join {mine} using (platform, video_id)
inner join marts.video_summary as videos using (platform, video_id)
inner join marts.video_weeks as weeks using (platform, video_id)
group by topics.qid, topics.label_en, topics.label_zh, topics.category, topics.category_zh
order by week_view_gain desc nulls last, video_count desc, topics.qid asc
limit %(limit)s offset %(offset)s
