with changes as (
    select
        platform,
        video_id,
        comment_date,
        sum(sign) as comment_count,
        {% for class in ['positive', 'neutral', 'negative'] -%}
            sum(sign * coalesce(sentiment = '{{ class }}', false)::integer) as {{ class }}_count
            {{- "," if not loop.last }}
        {% endfor %}
    from {{ ref('int_comment_changes') }}
    group by platform, video_id, comment_date
),

totals as (
    select
        platform,
        video_id,
        comment_date,
        {% for class in ['comment', 'positive', 'neutral', 'negative'] -%}
            changes.{{ class }}_count + coalesce(kept.{{ class }}_count, 0) as {{ class }}_count
            {{- "," if not loop.last }}
        {% endfor %}
    from changes
    left join {{ published('fct_video_sentiment_daily') }} as kept
        using (platform, video_id, comment_date)
)

select
    *,
    {{ net_sentiment('positive_count', 'negative_count') }} as net_sentiment,
    {{ net_sentiment_bound('positive_count', 'negative_count', -1) }} as net_sentiment_low,
    {{ net_sentiment_bound('positive_count', 'negative_count', 1) }} as net_sentiment_high
from totals
where comment_count > 0
