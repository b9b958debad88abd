with seconds as (
    select
        platform,
        video_id,
        part,
        offset_ms / 1000 as offset_seconds,
        count(*) as danmaku_count,
        count(*) filter (where is_noise) as noise_count,
        {% for class in ['positive', 'neutral', 'negative'] -%}
            count(*) filter (where sentiment = '{{ class }}' and not is_noise) as {{ class }}_count,
        {% endfor -%}
        count(*) filter (where not is_noise) as kept_count
    from {{ ref('fct_danmaku') }}
    where offset_ms >= 0
    group by platform, video_id, part, offset_ms / 1000
)

select
    *,
    marts.net_sentiment(positive_count, negative_count) as net_sentiment
from seconds
