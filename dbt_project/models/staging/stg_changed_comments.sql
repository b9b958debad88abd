with recursive touched as (
    {{ touched_keys('comments', 'comment') }}
),

-- A parent that arrives late, moves or goes changes the depth of everything under it.
descendants as (
    select reply.platform, reply.comment_id
    from touched as parent
    inner join {{ published('fct_comments') }} as reply
        on parent.platform = reply.platform and parent.comment_id = reply.parent_comment_id
    union
    select reply.platform, reply.comment_id
    from descendants as parent
    -- `offset 0` keeps this an index lookup: the planner guesses recursive row counts far too high.
    cross join lateral (
        select child.platform, child.comment_id
        from {{ published('fct_comments') }} as child
        where child.platform = parent.platform and child.parent_comment_id = parent.comment_id
        offset 0
    ) as reply
)

select platform, comment_id from touched
union
select platform, comment_id from descendants
