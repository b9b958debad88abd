{#- Superset's Jinja macros, put before each dataset's SQL. -#}

{#- The days of the date filter. With none chosen: all of a chosen video, or else the newest
    four weeks of that mart. -#}
{%- macro in_period(column, mart) -%}
    {%- set period = get_time_filter(strftime="%Y-%m-%d %H:%M:%S") -%}
    {%- if period.from_expr or period.to_expr -%}
        {{ column }} >= timestamp '{{ period.from_expr or "-infinity" }}'
        and {{ column }} < timestamp '{{ period.to_expr or "infinity" }}'
    {%- elif filter_values('video') -%}
        true
    {%- else -%}
        {{ column }} > (select max({{ column }}) - 28 from {{ mart }})
    {%- endif -%}
{%- endmacro -%}

{#- A large mart, to join with video_names. Postgres cannot tell how few videos a name picks, and
    would search the most liked comments for theirs: `offset 0` has it read each video's instead. -#}
{%- macro rows_of_videos(mart) -%}
    {%- if filter_values('video') -%}
        lateral (
            select * from {{ mart }}
            where platform = video_names.platform and video_id = video_names.video_id
            offset 0
        )
    {%- else -%}
        {{ mart }}
    {%- endif -%}
{%- endmacro -%}

{#- Keeps the rows whose array holds any value chosen in that filter. -#}
{%- macro holding(array_column, filter) -%}
    {%- set chosen = filter_values(filter, remove_filter=True) -%}
    {%- if chosen -%}
        and {{ array_column }} && array[
            {%- for value in chosen -%}
                {%- set literal = [value | string] | where_in -%}
                {{ literal }}, lower{{ literal }}{{ ", " if not loop.last }}
            {%- endfor -%}
        ]
    {%- endif -%}
{%- endmacro -%}
