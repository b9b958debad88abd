select
    text_hash,
    any_value(text) as text,
    bool_or(is_comment) as is_comment
from (
    select text_hash, text, true as is_comment from {{ ref('stg_comments') }}
    union all
    select text_hash, text, false as is_comment from {{ ref('stg_danmaku') }}
) as written
group by text_hash
