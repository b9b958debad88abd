{% set daily_view_gain -%}
    case
        when snapshot_date = published_date then view_count
        else marts.ratio(view_gain, gain_day_count)
    end
{%- endset %}

-- No `with`: Postgres would work out the whole view before it joined anything to it.
select
    daily.platform,
    daily.video_id,
    videos.creator_id,
    daily.snapshot_date,
    reading.age_days,
    daily.view_count,
    reading.daily_view_gain,
    usual.video_count as usual_video_count,
    usual.view_counts[2] as usual_view_count,
    usual.view_counts[1] as usual_view_count_low,
    usual.view_counts[3] as usual_view_count_high,
    usual.daily_view_gain as usual_daily_view_gain,
    marts.ratio(daily.view_count, usual.view_counts[2]) as view_ratio,
    marts.ratio(reading.daily_view_gain, greatest(usual.daily_view_gain, 0)) as gain_ratio,
    coalesce(
        usual.gain_count >= 3
        and reading.daily_view_gain >= greatest(3 * usual.daily_view_gain, 100),
        false
    ) as is_breakout,
    recent.daily_view_gain as recent_daily_view_gain,
    marts.ratio(reading.daily_view_gain, greatest(recent.daily_view_gain, 0)) as acceleration
from {{ ref('fct_video_daily') }} as daily
inner join {{ ref('dim_videos') }} as videos using (platform, video_id)
cross join lateral (
    select snapshot_date - published_date as age_days, {{ daily_view_gain }} as daily_view_gain
) as reading
left join lateral (
    select
        count(peer.view_count) as video_count,
        count({{ daily_view_gain }}) as gain_count,
        percentile_cont(array[0.25, 0.5, 0.75]) within group (order by peer.view_count)
            as view_counts,
        percentile_cont(0.5) within group (order by {{ daily_view_gain }}) as daily_view_gain
    from (
        select earlier.platform, earlier.video_id, earlier.published_date
        from {{ ref('dim_videos') }} as earlier
        where earlier.creator_id = videos.creator_id
            and earlier.platform = videos.platform
            and (earlier.published_at, earlier.video_id) < (videos.published_at, videos.video_id)
        order by earlier.published_at desc, earlier.video_id desc
        limit 10
    ) as previous
    inner join {{ ref('fct_video_daily') }} as peer using (platform, video_id)
    where peer.snapshot_date = previous.published_date + reading.age_days
) as usual on true
left join lateral (
    select marts.ratio(sum(previous.view_gain), sum(previous.gain_day_count)) as daily_view_gain
    from (
        select earlier.view_gain, earlier.gain_day_count
        from {{ ref('fct_video_daily') }} as earlier
        where earlier.platform = daily.platform
            and earlier.video_id = daily.video_id
            and earlier.snapshot_date < daily.snapshot_date
            and earlier.view_gain is not null
        order by earlier.snapshot_date desc
        limit 7
    ) as previous
) as recent on true
