with changes as (
    select * from {{ ref('int_comment_changes') }}
    where depth > 1 and is_spam is not true
)

select
    *,
    reply_count >= 5 and rejoinder_count >= 2 and hostile_count * 3 >= reply_count as is_argument
from {{ running_totals('fct_threads', ['root_comment_id', 'platform', 'video_id'], {
    'reply_count': "1",
    'rejoinder_count': "(depth > 2)::integer",
    'hostile_count': "(sentiment = 'negative' or is_abusive)::integer",
}) }} as totals
where reply_count > 0
