-- The last days that have comments or, for one video, all of them in at most 45 equal periods.
with days as (
    select days.comment_date, days.positive_count, days.neutral_count, days.negative_count
    from marts.fct_video_sentiment_daily as days
    inner join {mine} using (platform, video_id)
    where (platform, video_id) = (%(platform)s, %(video_id)s) or (
        %(video_id)s is null
        and days.comment_date
        > (select max(comment_date) - %(day_count)s from marts.fct_video_sentiment_daily)
    )
),

span as (
    select
        min(comment_date) as first_day,
        max(comment_date) as last_day,
        (max(comment_date) - min(comment_date)) / 45 + 1 as width
    from days
),

totals as (
    select
        (days.comment_date - span.first_day) / span.width as period,
        sum(days.positive_count)::bigint as positive,
        sum(days.neutral_count)::bigint as neutral,
        sum(days.negative_count)::bigint as negative
    from days cross join span
    group by period
)

select
    span.first_day + period * span.width as since,
    span.first_day + (period + 1) * span.width - 1 as until,
    totals.positive,
    totals.neutral,
    totals.negative,
    marts.net_sentiment(totals.positive, totals.negative) as net_sentiment,
    marts.net_sentiment_low(totals.positive, totals.negative) as net_sentiment_low,
    marts.net_sentiment_high(totals.positive, totals.negative) as net_sentiment_high
from span
cross join generate_series(0, (span.last_day - span.first_day) / span.width) as period
left join totals using (period)
order by period
