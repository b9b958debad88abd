select
    platform,
    video_id,
    comment_id,
    comment_date,
    text,
    like_count,
    reply_count,
    sentiment,
    is_question
from {{ ref('fct_comments') }} as asked
where depth = 1
    and (is_question or sentiment = 'negative')
    and is_spam is not true
    and is_creator is not true
    and not exists (
        select from {{ ref('fct_comments') }} as answers
        where answers.is_creator
            and answers.root_comment_id = asked.comment_id
            and answers.platform = asked.platform
    )
