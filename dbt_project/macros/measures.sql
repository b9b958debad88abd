{% macro local_time(moment) -%}
({{ moment }} at time zone '{{ env_var("DBT_TIMEZONE", "Asia/Shanghai") }}')
{%- endmacro %}


{% macro local_date(moment) -%}
{{ local_time(moment) }}::date
{%- endmacro %}


{% macro counter_names() -%}
    {{ return(['view', 'like', 'dislike', 'comment', 'danmaku', 'favourite', 'coin', 'share']) }}
{%- endmacro %}
