-- One row for the night.
with new_readings as (
    select distinct
        counters.platform,
        counters.video_id,
        coalesce(counters.snapshot_date, on_trial.night, counters.observed_at::date)
            as snapshot_date
    from raw.counters
    inner join raw.batches_on_trial as on_trial using (batch_id)
),

views as (
    select
        count(*) as reading_count,
        count(*) filter (where daily.view_count < -daily.view_gain) as halved_count
    from build.fct_video_daily as daily
    inner join new_readings using (platform, video_id, snapshot_date)
    where daily.view_count - daily.view_gain >= 100
)

select
    views.halved_count as halved_views_count,
    case
        when
            views.reading_count >= 3
            then views.halved_count::double precision / views.reading_count
    end as halved_views_share,
    (select count(*) from build.stg_comments)
    - (select count(*) from build.fct_comments) as lost_comment_count,
    (select count(*) from build.stg_danmaku)
    - (select count(*) from build.fct_danmaku) as lost_danmaku_count,
    (
        select count(*) from build.fct_video_sentiment_daily
        where least(positive_count, neutral_count, negative_count) < 0
            or positive_count + neutral_count + negative_count > comment_count
    ) as impossible_total_count,
    (
        select count(*) from raw.batches
        where status = 'held' and published_record_count is not null
    ) as withdrawn_batch_count
from views
