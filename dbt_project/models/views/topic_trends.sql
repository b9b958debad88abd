-- A video with two topics of one category counts once in that category.
with memberships as (
    select platform, video_id, category, qid, topic
    from {{ ref('video_topics') }}
    group by grouping sets (
        (platform, video_id, category, qid, topic), (platform, video_id, category)
    )
)

select
    memberships.category,
    memberships.qid,
    memberships.topic,
    memberships.qid is null as is_category,
    count(*) as video_count,
    sum(videos.view_count)::bigint as view_count,
    sum(weeks.week_view_gain)::bigint as week_view_gain,
    sum(weeks.prior_view_gain)::bigint as prior_view_gain,
    (sum(weeks.week_view_gain) - coalesce(sum(weeks.prior_view_gain), 0))::bigint as rise,
    marts.net_sentiment(sum(videos.positive_count), sum(videos.negative_count)) as net_sentiment,
    marts.net_sentiment(sum(weeks.week_positive_count), sum(weeks.week_negative_count))
        as week_net_sentiment,
    marts.net_sentiment(sum(weeks.prior_positive_count), sum(weeks.prior_negative_count))
        as prior_net_sentiment
from memberships
inner join {{ ref('video_summary') }} as videos using (platform, video_id)
inner join {{ ref('video_weeks') }} as weeks using (platform, video_id)
group by memberships.category, memberships.qid, memberships.topic
