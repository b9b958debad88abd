select
    text_hash,
    any_value(text) as text
from (
    select text_hash, text from {{ ref('stg_comments') }}
    union all
    select text_hash, text from {{ ref('stg_danmaku') }}
) as written
group by text_hash
