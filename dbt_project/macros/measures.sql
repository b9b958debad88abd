{% macro local_time(moment) -%}
({{ moment }} at time zone '{{ env_var("DBT_TIMEZONE", "Asia/Shanghai") }}')
{%- endmacro %}


{% macro local_date(moment) -%}
{{ local_time(moment) }}::date
{%- endmacro %}


{% macro net_sentiment(positive, negative) -%}
(({{ positive }}) - ({{ negative }}))::double precision / nullif(({{ positive }}) + ({{ negative }}), 0)
{%- endmacro %}


{# One end (side -1 or 1) of the 95% Wilson interval of the positive share, on the net scale. #}
{% macro net_sentiment_bound(positive, negative, side) -%}
    {%- set z = 1.959964 -%}
    {%- set total = "nullif((" ~ positive ~ ") + (" ~ negative ~ "), 0)::double precision" -%}
(
    ({{ positive }}) - ({{ negative }})
    + {{ side * z }} * sqrt(4.0 * ({{ positive }}) * ({{ negative }}) / {{ total }} + {{ z * z }})
) / ({{ total }} + {{ z * z }})
{%- endmacro %}


{% macro counter_names() -%}
    {{ return(['view', 'like', 'dislike', 'comment', 'danmaku', 'favourite', 'coin', 'share']) }}
{%- endmacro %}
