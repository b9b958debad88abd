with readings as not materialized (
    select
        platform,
        video_id,
        videos.creator_id,
        videos.published_at,
        daily.snapshot_date,
        daily.view_count,
        daily.snapshot_date - videos.published_date as age_days,
        case
            when daily.snapshot_date = videos.published_date then daily.view_count
            else marts.ratio(daily.view_gain, daily.gain_day_count)
        end as daily_view_gain
    from {{ ref('fct_video_daily') }} as daily
    inner join {{ ref('dim_videos') }} as videos using (platform, video_id)
)

select
    readings.platform,
    readings.video_id,
    readings.creator_id,
    readings.snapshot_date,
    readings.age_days,
    readings.view_count,
    readings.daily_view_gain,
    usual.video_count as usual_video_count,
    usual.view_counts[2] as usual_view_count,
    usual.view_counts[1] as usual_view_count_low,
    usual.view_counts[3] as usual_view_count_high,
    usual.daily_view_gain as usual_daily_view_gain,
    marts.ratio(readings.view_count, usual.view_counts[2]) as view_ratio,
    marts.ratio(readings.daily_view_gain, greatest(usual.daily_view_gain, 0)) as gain_ratio,
    coalesce(
        usual.gain_count >= 3
        and readings.daily_view_gain >= greatest(3 * usual.daily_view_gain, 100),
        false
    ) as is_breakout,
    recent.daily_view_gain as recent_daily_view_gain,
    marts.ratio(readings.daily_view_gain, greatest(recent.daily_view_gain, 0)) as acceleration
from readings
left join lateral (
    select
        count(peer.view_count) as video_count,
        count(peer.daily_view_gain) as gain_count,
        percentile_cont(array[0.25, 0.5, 0.75]) within group (order by peer.view_count)
            as view_counts,
        percentile_cont(0.5) within group (order by peer.daily_view_gain) as daily_view_gain
    from (
        select earlier.video_id, earlier.published_date
        from {{ ref('dim_videos') }} as earlier
        where earlier.creator_id = readings.creator_id
            and earlier.platform = readings.platform
            and (earlier.published_at, earlier.video_id)
            < (readings.published_at, readings.video_id)
        order by earlier.published_at desc, earlier.video_id desc
        limit 10
    ) as previous
    inner join readings as peer
        on readings.platform = peer.platform
            and previous.video_id = peer.video_id
            and peer.snapshot_date = previous.published_date + readings.age_days
) as usual on true
left join lateral (
    select marts.ratio(sum(previous.view_gain), sum(previous.gain_day_count)) as daily_view_gain
    from (
        select earlier.view_gain, earlier.gain_day_count
        from {{ ref('fct_video_daily') }} as earlier
        where earlier.platform = readings.platform
            and earlier.video_id = readings.video_id
            and earlier.snapshot_date < readings.snapshot_date
            and earlier.view_gain is not null
        order by earlier.snapshot_date desc
        limit 7
    ) as previous
) as recent on true
