with gains as (
    select
        platform,
        video_id,
        (select max(newest.snapshot_date) from {{ ref('fct_video_daily') }} as newest)
        - daily.snapshot_date as days_ago,
        -- A video's first reading is all gain, made since it was published.
        case when daily.gain_day_count is null then daily.view_count else daily.view_gain end as gain,
        coalesce(daily.gain_day_count, daily.snapshot_date - videos.published_date + 1) as day_count,
        daily.gain_day_count is null as is_first
    from {{ ref('fct_video_daily') }} as daily
    inner join {{ ref('dim_videos') }} as videos using (platform, video_id)
    where daily.snapshot_date
        > (select max(newest.snapshot_date) - 14 from {{ ref('fct_video_daily') }} as newest)
),

-- A gain that spans several days is spread evenly over them.
views as (
    select
        platform,
        video_id,
        sum(marts.ratio(gain, day_count) * least(day_count, 7 - days_ago))
        filter (where days_ago < 7) as week_gain,
        sum(marts.ratio(gain, day_count) * least(days_ago + day_count - 7, 14 - days_ago, day_count, 7))
        filter (where days_ago + day_count > 7) as prior_gain
    from gains
    -- Nothing says when an older video gained the views that it had when first read.
    where day_count > 0 and (not is_first or day_count <= 7)
    group by platform, video_id
),

comment_days as (
    select
        *,
        (select max(newest.comment_date) - 7 from {{ ref('fct_video_sentiment_daily') }} as newest)
        < comment_date as is_this_week
    from {{ ref('fct_video_sentiment_daily') }}
    where comment_date
        > (select max(newest.comment_date) - 14 from {{ ref('fct_video_sentiment_daily') }} as newest)
),

opinions as (
    select
        platform,
        video_id,
        {% for class in ['positive', 'negative'] %}
            sum({{ class }}_count) filter (where is_this_week) as week_{{ class }}_count,
            sum({{ class }}_count) filter (where not is_this_week) as prior_{{ class }}_count
            {{- "," if not loop.last }}
        {% endfor %}
    from comment_days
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
