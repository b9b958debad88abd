with totals as (
    select
        platform,
        creator_id,
        count(*) as video_count,
        sum(week_view_gain)::bigint as week_view_gain,
        sum(prior_view_gain)::bigint as prior_view_gain,
        sum(week_positive_count + week_negative_count)::bigint as week_opinion_count,
        marts.net_sentiment(sum(week_positive_count), sum(week_negative_count))
            as week_net_sentiment,
        marts.net_sentiment(sum(prior_positive_count), sum(prior_negative_count))
            as prior_net_sentiment
    from {{ ref('video_weeks') }}
    group by platform, creator_id
)

select
    totals.*,
    creators.name as creator_name,
    creators.is_own,
    marts.ratio(totals.week_view_gain - totals.prior_view_gain, abs(totals.prior_view_gain))
        as view_gain_change,
    rank() over (partition by platform order by totals.week_view_gain desc nulls last) as view_rank
from totals
inner join {{ ref('dim_creators') }} as creators using (platform, creator_id)
