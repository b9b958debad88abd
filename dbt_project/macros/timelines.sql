{# The timelines on which tonight's changed danmaku stand, or stood before tonight.
   `placed` has a row for each of them that remains. #}
{% macro changed_timelines(placed) -%}
select platform, video_id, part
from {{ placed }}
union
select platform, before_tonight.video_id, before_tonight.part
from {{ published('fct_danmaku') }} as before_tonight
inner join {{ ref('stg_changed_danmaku') }} using (platform, danmaku_id)
{%- endmacro %}
