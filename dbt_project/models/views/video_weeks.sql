with newest as (
    select
        (select max(snapshot_date) from {{ ref('fct_video_daily') }}) as read_on,
        (select max(comment_date) from {{ ref('fct_video_sentiment_daily') }}) as posted_on
),

gains as (
    select
        platform,
        video_id,
        (select read_on from newest) - snapshot_date as days_ago,
        -- A new video's first reading is all gain, made since it was published.
        case when gain_day_count is null then view_count else view_gain end as gain,
        coalesce(gain_day_count, snapshot_date - published_date + 1) as day_count
    from {{ ref('fct_video_daily') }}
    inner join {{ ref('dim_videos') }} using (platform, video_id)
    where snapshot_date between (select read_on - 13 from newest) and (select read_on from newest)
        and (gain_day_count is not null or snapshot_date - published_date between 0 and 6)
),

-- A gain that spans several days is spread evenly over them.
views as (
    select
        platform,
        video_id,
        sum(daily_gain * least(day_count, 7 - days_ago))
        filter (where days_ago < 7) as week_gain,
        sum(daily_gain * (least(days_ago + day_count, 14) - greatest(days_ago, 7)))
        filter (where days_ago + day_count > 7) as prior_gain
    from gains
    cross join lateral (select marts.ratio(gain, day_count) as daily_gain) as spread
    group by platform, video_id
),

opinions as (
    select
        platform,
        video_id,
        {% for class in ['positive', 'negative'] %}
            sum({{ class }}_count) filter (where comment_date > (select posted_on - 7 from newest))
                as week_{{ class }}_count,
            sum({{ class }}_count) filter (where comment_date < (select posted_on - 6 from newest))
                as prior_{{ class }}_count{{ "," if not loop.last }}
        {% endfor %}
    from {{ ref('fct_video_sentiment_daily') }}
    where comment_date
        between (select posted_on - 13 from newest) and (select posted_on from newest)
    group by platform, video_id
)

select
    platform,
    video_id,
    videos.creator_id,
    videos.category,
    videos.tags,
    {% for week in ['week', 'prior'] %}
        round(views.{{ week }}_gain)::bigint as {{ week }}_view_gain,
        coalesce(opinions.{{ week }}_positive_count, 0)::bigint as {{ week }}_positive_count,
        coalesce(opinions.{{ week }}_negative_count, 0)::bigint as {{ week }}_negative_count
        {{- "," if not loop.last }}
    {% endfor %}
from {{ ref('dim_videos') }} as videos
left join views using (platform, video_id)
left join opinions using (platform, video_id)
