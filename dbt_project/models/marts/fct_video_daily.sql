with days as (
    select
        platform,
        video_id,
        coalesce(snapshot_date, night, {{ local_date('observed_at') }}) as snapshot_date,
        {% for name in counter_names() -%}
            {{ latest([name ~ '_count']) }},
        {%- endfor %}
        {{ latest(['score']) }}
    from {{ observations('counters') }} as observation
    inner join {{ ref('stg_changed_videos') }} using (platform, video_id)
    group by 1, 2, 3
),

-- Each gain is from the last reading that had that counter, so a NULL between two loses nothing.
gains as (
    select
        *,
        {% for name in counter_names() -%}
            {{ name }}_count - lag({{ name }}_count) over (
                partition by platform, video_id, {{ name }}_count is null order by snapshot_date
            ) as {{ name }}_gain,
        {% endfor -%}
        score - lag(score) over (
            partition by platform, video_id, score is null order by snapshot_date
        ) as score_gain,
        snapshot_date - lag(snapshot_date) over (
            partition by platform, video_id, view_count is null order by snapshot_date
        ) as gain_day_count
    from days
)

select
    *,
    coalesce(least(
        {{ counter_names() | join('_gain,\n') }}_gain
    ) < 0, false) as has_fallen
from gains
