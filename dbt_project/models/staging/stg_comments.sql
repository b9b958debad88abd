{{ config(indexes=[{'columns': ['parent_comment_id', 'platform']}]) }}

with merged as (
    select
        platform,
        comment_id,
        min(coalesce(night, {{ local_date('observed_at') }})) as first_collected_date,
        {{ latest([
            'video_id', 'parent_comment_id', 'root_comment_id', 'author_key', 'is_creator', 'text',
            'posted_at', 'like_count', 'reply_count'
        ]) }}
    from {{ observations('comments') }} as observation
    inner join {{ ref('stg_changed_comments') }} using (platform, comment_id)
    group by comment_id, platform
)

select
    *,
    md5(text)::uuid as text_hash
from merged
