-- The two weeks end on the newest day with comments. When that day moves, the comments of each day
-- that enters or leaves a week are counted in or out; the other days are not read.
with late_days as (
    select comment_date, comment_count
    from {{ published('fct_video_sentiment_daily') }}
    where comment_date >= (
        select coalesce(max(built.comment_date), '-infinity')
        from {{ ref('fct_video_sentiment_daily') }} as built
    )
    union all
    select comment_date, sign from {{ ref('int_comment_changes') }}
),

week_ends as (
    select -1 as sign, max(comment_date) as last_date
    from {{ published('fct_video_sentiment_daily') }}
    union all
    select 1 as sign, max(comment_date) as last_date
    from (
        select comment_date from late_days
        group by comment_date
        having sum(comment_count) > 0
    ) as commented_on
),

days as (
    select
        ends.last_date - days_ago as comment_date,
        count(*) filter (where ends.sign = 1 and days_ago < 7) as in_week,
        count(*) filter (where ends.sign = 1 and days_ago >= 7) as in_prior,
        sum(ends.sign * (days_ago < 7)::integer) as week_move,
        sum(ends.sign * (days_ago >= 7)::integer) as prior_move
    from week_ends as ends
    cross join generate_series(0, 13) as days_ago
    group by ends.last_date - days_ago
),

counted as (
    select
        (changes.sign * days.in_week)::integer as to_week,
        (changes.sign * days.in_prior)::integer as to_prior,
        changes.sentiment,
        changes.keywords || changes.emotes as terms
    from {{ comment_changes(
        ['comment_date', 'sentiment', 'is_spam', 'keywords', 'emotes']
    ) }} as changes
    inner join days using (comment_date)
    where changes.is_spam is not true
    union all
    select days.week_move::integer, days.prior_move::integer, moved.sentiment, moved.terms
    from days
    -- `offset 0` keeps this an index lookup for each day that moves.
    cross join lateral (
        select kept.sentiment, kept.keywords || kept.emotes as terms
        from {{ published('fct_comments') }} as kept
        where kept.comment_date = days.comment_date and kept.is_spam is not true
        offset 0
    ) as moved
    where days.week_move != 0 or days.prior_move != 0
)

select
    term,
    sum(to_week) as week_count,
    sum(to_prior) as prior_count,
    sum(to_week * is_positive) as positive_count,
    sum(to_week * is_negative) as negative_count
from (
    select
        to_week,
        to_prior,
        (sentiment is not distinct from 'positive')::integer as is_positive,
        (sentiment is not distinct from 'negative')::integer as is_negative,
        unnest(terms) as term
    from counted
) as mentions
group by term
