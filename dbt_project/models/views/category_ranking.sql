with totals as (
    select
        platform,
        category,
        creator_id,
        count(*) as video_count,
        sum(week_view_gain)::bigint as week_view_gain,
        marts.net_sentiment(sum(week_positive_count), sum(week_negative_count))
            as week_net_sentiment
    from {{ ref('video_weeks') }}
    where category is not null
    group by platform, category, creator_id
)

select
    totals.*,
    creators.name as creator_name,
    creators.is_own,
    marts.ratio(totals.week_view_gain, sum(totals.week_view_gain) over rivals) as view_share,
    rank() over (rivals order by totals.week_view_gain desc nulls last) as view_rank
from totals
inner join {{ ref('dim_creators') }} as creators using (platform, creator_id)
window rivals as (partition by platform, totals.category)
