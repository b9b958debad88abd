{% set columns = 'platform, video_id, comment_date, sentiment, is_spam, like_count' %}

select 1 as sign, {{ columns }}
from {{ ref('fct_comments') }}
union all
select -1 as sign, {{ columns }}
from {{ published('fct_comments') }} as before_tonight
inner join {{ ref('stg_changed_comments') }} using (platform, comment_id)
