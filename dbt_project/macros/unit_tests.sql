{# dbt reads an array column's type as just ARRAY, and then cannot cast a unit test's rows to it. #}
{% macro postgres__safe_cast(field, type) -%}
cast({{ field }} as {{ 'text[]' if type == 'ARRAY' else type }})
{%- endmacro %}
