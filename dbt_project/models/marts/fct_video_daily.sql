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

gains as (
    select
        *,
        {% for name in counter_names() -%}
            {{ name }}_count - lag({{ name }}_count) over history as {{ name }}_gain,
        {% endfor -%}
        score - lag(score) over history as score_gain,
        snapshot_date - lag(snapshot_date) over history as gain_day_count
    from days
    window history as (partition by platform, video_id order by snapshot_date)
)

select
    *,
    coalesce(least(
        {{ counter_names() | join('_gain,\n') }}_gain
    ) < 0, false) as has_fallen
from gains
