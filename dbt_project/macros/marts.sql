{# A mart as readers see it before tonight. A rebuild starts from nothing. #}
{% macro published(mart) -%}
    {%- set relation = source('marts', mart) -%}
    {#- Read only when running, so that switching it does not make dbt parse the project again. -#}
    {%- if execute and env_var('DBT_IS_REBUILD', 'false') == 'true' -%}
        (select * from {{ relation }} where false)
    {%- else -%}
        {{ relation }}
    {%- endif -%}
{%- endmacro %}


{# The given columns of a mart, as readers will see it once tonight is published. #}
{% macro after_publishing(mart, columns) -%}
    {%- set built, before = ref(mart), published(mart) -%}
    {%- set scope = graph.nodes['model.reelpulse.' ~ mart].config.meta.scope if execute else {} -%}
(
    select {{ columns | join(', ') }} from {{ built }}
    {%- if scope %}
    union all
    select {{ columns | join(', ') }} from {{ before }} as kept
    where not exists (
        select from {{ built.schema }}.{{ scope.model }} as rebuilt
        where {% for column in scope.columns -%}
            rebuilt.{{ column }} = kept.{{ column }}{{ " and " if not loop.last }}
        {%- endfor %}
    )
    {%- endif %}
)
{%- endmacro %}
