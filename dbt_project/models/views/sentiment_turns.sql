-- No `with`: Postgres would work out the whole view before it joined anything to it.
select
    platform,
    video_id,
    comment_date,
    rated_count,
    baseline_rated_count,
    net_sentiment,
    marts.net_sentiment(positives, negatives) as baseline_net_sentiment,
    marts.ratio(negative_count, rated_count) as negative_share,
    marts.ratio(negatives, baseline_rated_count) as baseline_negative_share,
    case
        when net_sentiment_high < marts.net_sentiment_low(positives, negatives) then 'down'
        when net_sentiment_low > marts.net_sentiment_high(positives, negatives) then 'up'
    end as turn,
    rated_count >= 30
    and baseline_rated_count >= 10
    -- 15 points, and 2.6 standard errors: a few dozen comments often move 15 points by chance.
    and rise >= 0.15
    and rise >= 2.6 * sqrt(
        pooled * (1 - pooled) * (1.0 / rated_count + marts.ratio(1, baseline_rated_count))
    ) as is_negative_surge
from {{ ref('fct_video_sentiment_daily') }} as days
cross join lateral (select positive_count + neutral_count + negative_count as rated_count) as rated
cross join lateral (
    select
        sum(earlier.positive_count) as positives,
        sum(earlier.negative_count) as negatives,
        coalesce(
            sum(earlier.positive_count + earlier.neutral_count + earlier.negative_count), 0
        )::bigint as baseline_rated_count
    from {{ ref('fct_video_sentiment_daily') }} as earlier
    where earlier.platform = days.platform
        and earlier.video_id = days.video_id
        and earlier.comment_date between days.comment_date - 7 and days.comment_date - 1
) as baseline
cross join lateral (
    select
        negative_count::numeric / nullif(rated_count, 0)
        - negatives / nullif(baseline_rated_count, 0) as rise,
        marts.ratio(negative_count + negatives, rated_count + baseline_rated_count) as pooled
) as shares
where rated_count >= 10
