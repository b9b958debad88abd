{# The sentiment model that scored tonight's texts, outside any domain that has its own. #}
{% macro champion_version() -%}
    (select state.value from {{ source('raw', 'state') }} as state where state.name = 'model_version')
{%- endmacro %}
