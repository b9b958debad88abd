with totals as (
    select
        term,
        {% for name in ['week_count', 'prior_count', 'positive_count', 'negative_count'] %}
            changes.{{ name }} + coalesce(kept.{{ name }}, 0) as {{ name }}
            {{- "," if not loop.last }}
        {% endfor %}
    from {{ ref('int_term_changes') }} as changes
    left join {{ published('fct_recent_terms') }} as kept using (term)
)

select * from totals
where week_count > 0 or prior_count > 0
