with changes as (
    select sign, platform, video_id, comment_date, sentiment, unnest(aspects) as aspect
    from {{ ref('int_comment_changes') }}
    where is_spam is not true
)

select *
from {{ running_totals('fct_video_aspect_daily', ['platform', 'video_id', 'comment_date'], {
    'comment_count': "1",
    'positive_count': "(sentiment = 'positive')::integer",
    'negative_count': "(sentiment = 'negative')::integer",
}, within=['aspect']) }} as totals
where comment_count > 0
