with newest as (
    select max(comment_date) as last_date from {{ ref('fct_video_sentiment_daily') }}
),

sizes as (
    select
        sum(comment_count - spam_count)
        filter (where comment_date > (select newest.last_date - 7 from newest)) as week_size,
        sum(comment_count - spam_count)
        filter (where comment_date <= (select newest.last_date - 7 from newest)) as prior_size
    from {{ ref('fct_video_sentiment_daily') }}
    where comment_date > (select newest.last_date - 14 from newest)
)

select
    terms.term,
    terms.week_count,
    terms.prior_count,
    marts.net_sentiment(terms.positive_count, terms.negative_count) as net_sentiment,
    -- An emote is in brackets, or in one of Unicode's blocks of symbols.
    case
        when terms.term ~ '^[[\u2000-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]'
            then 'emote'
        else 'keyword'
    end as kind,
    -- Adding 1 gives a new term a finite lift, which grows with its count.
    marts.ratio(terms.week_count, sizes.week_size)
    / marts.ratio(terms.prior_count + 1, sizes.prior_size) as lift
from {{ ref('fct_recent_terms') }} as terms
cross join sizes
where terms.week_count >= 3
