-- A run's last word stands whole: a count from an interrupted attempt would not fit its outcome.
select distinct on (platform, video_id, run_id)
    platform,
    video_id,
    run_id,
    outcome,
    fetched_count,
    advertised_count,
    detail,
    observed_at as crawled_at,
    coalesce(night, {{ local_date('observed_at') }}) as snapshot_date
from {{ observations('coverage') }} as observation
inner join {{ ref('stg_changed_videos') }} using (platform, video_id)
order by platform asc, video_id asc, run_id asc, observed_at desc, batch_id desc, position desc
