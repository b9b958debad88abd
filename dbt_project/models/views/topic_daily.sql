with days as (
    select
        platform,
        video_id,
        snapshot_date as topic_date,
        view_gain,
        0 as positive_count,
        0 as neutral_count,
        0 as negative_count
    from {{ ref('fct_video_daily') }}
    union all
    select
        platform,
        video_id,
        comment_date as topic_date,
        null as view_gain,
        positive_count,
        neutral_count,
        negative_count
    from {{ ref('fct_video_sentiment_daily') }}
)

select
    topics.qid,
    topics.topic,
    topics.category,
    days.topic_date,
    sum(days.view_gain)::bigint as view_gain,
    {% for class in ['positive', 'neutral', 'negative'] %}
        sum(days.{{ class }}_count)::bigint as {{ class }}_count,
    {% endfor %}
    marts.net_sentiment(sum(days.positive_count), sum(days.negative_count)) as net_sentiment
from {{ ref('video_topics') }} as topics
inner join days using (platform, video_id)
group by topics.qid, topics.topic, topics.category, days.topic_date
