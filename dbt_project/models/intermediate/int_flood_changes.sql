{% set least_copies = 5 %}
{# Many people write 好看 or 第一 by themselves, and a creator may thank everyone alike. #}
{% set can_flood = 'cardinality(words) >= 4 and is_creator is not true' %}

with changes as (
    select platform, video_id, comment_date, text, sum(sign) as added_count
    from {{ comment_changes(
        ['platform', 'video_id', 'comment_date', 'text', 'words', 'is_creator']
    ) }} as changed
    where {{ can_flood }}
    group by text, video_id, platform, comment_date
    having sum(sign) != 0
)

select
    changes.platform,
    changes.video_id,
    changes.comment_date,
    changes.text,
    md5(changes.text)::uuid as text_hash,
    kept.copy_count + changes.added_count as copy_count,
    kept.copy_count + changes.added_count >= {{ least_copies }} as is_flood
from changes
cross join lateral (
    select count(*) as copy_count
    from {{ published('fct_comments') }} as copies
    where copies.video_id = changes.video_id
        and copies.platform = changes.platform
        and copies.comment_date = changes.comment_date
        and hashtext(copies.text) = hashtext(changes.text)
        and copies.text = changes.text
        and {{ can_flood }}
) as kept
where kept.copy_count + greatest(changes.added_count, 0) >= {{ least_copies }}
