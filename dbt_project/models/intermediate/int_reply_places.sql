-- Walks down from the replies whose parent's place is already known. Each reply has one parent,
-- so the walk meets it once, and never enters a loop of comments that answer each other.
with recursive replies as (
    select
        reply.platform,
        reply.comment_id,
        reply.parent_comment_id,
        coalesce(reply.root_comment_id, reply.parent_comment_id) as stated_root_id,
        staged_parent.comment_id is not null as is_parent_staged,
        staged_parent.parent_comment_id is not null as is_parent_a_staged_reply,
        changed_parent.comment_id is not null as is_parent_changed
    from {{ ref('stg_comments') }} as reply
    left join {{ ref('stg_comments') }} as staged_parent
        on reply.platform = staged_parent.platform
            and reply.parent_comment_id = staged_parent.comment_id
    left join {{ ref('stg_changed_comments') }} as changed_parent
        on reply.platform = changed_parent.platform
            and reply.parent_comment_id = changed_parent.comment_id
    where reply.parent_comment_id is not null
),

places as (
    select
        replies.platform,
        replies.comment_id,
        case
            when replies.is_parent_staged then replies.parent_comment_id
            when kept_parent.comment_id is not null then kept_parent.root_comment_id
            else replies.stated_root_id
        end as root_comment_id,
        case
            when replies.is_parent_staged then 2
            when kept_parent.comment_id is not null then kept_parent.depth + 1
            -- The parent is missing: the least depth that the reply's own ids allow.
            when replies.stated_root_id = replies.parent_comment_id then 2
            else 3
        end as depth
    from replies
    left join {{ published('fct_comments') }} as kept_parent
        on replies.platform = kept_parent.platform
            and replies.parent_comment_id = kept_parent.comment_id
            and not replies.is_parent_changed
    where not replies.is_parent_a_staged_reply

    union all

    select
        places.platform,
        child.comment_id,
        places.root_comment_id,
        places.depth + 1 as depth
    from places
    -- `offset 0` keeps this an index lookup; a hash join would read every comment at each depth.
    cross join lateral (
        select staged.comment_id
        from {{ ref('stg_comments') }} as staged
        where staged.platform = places.platform and staged.parent_comment_id = places.comment_id
        offset 0
    ) as child
)

select * from places
