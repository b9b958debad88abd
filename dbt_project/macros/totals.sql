{# Each changed comment as it will be (sign 1) and as it was (sign -1). Adding these to a published
   total gives the new total, without reading the comments that did not change. #}
{% macro comment_changes(columns) -%}
(
    select 1 as sign, {{ columns | join(', ') }}
    from {{ ref('fct_comments') }}
    union all
    select -1 as sign, {{ columns | join(', ') }}
    from {{ published('fct_comments') }} as before_tonight
    inner join {{ ref('stg_changed_comments') }} using (platform, comment_id)
)
{%- endmacro %}


{# A mart's totals within its scope, once the signed rows of the query named `changes` are added.
   `totals` gives what one comment adds to each column; `within` ends the key, after the scope. #}
{% macro running_totals(mart, scope, totals, within=[]) -%}
    {%- set key = (scope + within) | join(', ') -%}
(
    select
        {{ key }},
        {%- for name in totals %}
        sum({{ name }}){{ "::bigint" if name.endswith('_count') }} as {{ name }}
        {{- "," if not loop.last }}
        {%- endfor %}
    from (
        select
            {{ key }},
            {%- for name, amount in totals.items() %}
            coalesce(sum(sign * ({{ amount }})), 0) as {{ name }}{{ "," if not loop.last }}
            {%- endfor %}
        from changes
        group by {{ key }}
        union all
        select {{ key }}, {{ totals | join(', ') }}
        from {{ published(mart) }} as kept
        where ({{ scope | join(', ') }}) in (
            select {{ scope | join(', ') }} from {{ ref('int_comment_changes') }}
        )
    ) as parts
    group by {{ key }}
)
{%- endmacro %}


{# The whole of a mart of sentiment totals, at the grain of `key`. #}
{% macro sentiment_totals(mart, key) -%}
with changes as (
    select
        *,
        case when is_spam is not true then sentiment end as opinion,
        1 + coalesce(like_count, 0) as weight
    from {{ ref('int_comment_changes') }}
),

totals as {{ running_totals(mart, key, {
    'comment_count': "1",
    'spam_count': "is_spam::integer",
    'question_count': "(is_question and is_spam is not true)::integer",
    'positive_count': "(opinion = 'positive')::integer",
    'neutral_count': "(opinion = 'neutral')::integer",
    'negative_count': "(opinion = 'negative')::integer",
    'positive_weight': "case opinion when 'positive' then weight end",
    'negative_weight': "case opinion when 'negative' then weight end",
    'squared_weight': "case when opinion != 'neutral' then weight::numeric * weight end",
}) }}

select
    totals.*,
    {%- for end in ['', '_low', '_high'] %}
    marts.net_sentiment{{ end }}(positive_count, negative_count) as net_sentiment{{ end }},
    marts.net_sentiment{{ end }}(positive_weight * kish.scale, negative_weight * kish.scale)
        as weighted_net_sentiment{{ end }}{{ "," if not loop.last }}
    {%- endfor %}
from totals
-- Scales the weights to Kish's effective sample size: one much-liked comment is still one voice.
cross join lateral (
    select marts.ratio(positive_weight + negative_weight, squared_weight) as scale
) as kish
where comment_count > 0
{%- endmacro %}
