{# The rows of a raw table that may reach readers: those of batches that are not held. #}
{% macro observations(table) -%}
(
    select observation.*, batch.night
    from {{ source('raw', table) }} as observation
    inner join {{ source('raw', 'batches') }} as batch using (batch_id)
    where batch.status in ('landed', 'published')
)
{%- endmacro %}


{# The keys that tonight's batches mention, and those marked dirty. #}
{% macro touched_keys(table, entity) -%}
select platform, {{ entity }}_id
from {{ source('raw', table) }}
where batch_id = any({{ landed_batch_ids() }})
union
select platform, entity_id
from {{ source('raw', 'dirty') }}
where is_claimed and entity = '{{ entity }}' and entity_id is not null
{%- endmacro %}


{# A literal, not a subquery: with it the planner knows whether tonight is a sliver or the whole. #}
{% macro landed_batch_ids() -%}
    {%- set query -%}
        select batch_id from {{ source('raw', 'batches') }} where status = 'landed'
    {%- endset -%}
    {%- set ids = run_query(query).columns[0].values() if execute else [] -%}
    array[{{ ids | join(', ') }}]::integer[]
{%- endmacro %}


{# Merges a key's observations: the latest wins, and NULL overwrites nothing.
   any_value keeps the first non-null value that it is given. #}
{% macro latest(columns) -%}
    {%- for column in columns %}
    any_value({{ column }} order by observed_at desc, batch_id desc, position desc) as {{ column }}
    {{- "," if not loop.last }}
    {%- endfor %}
{%- endmacro %}
