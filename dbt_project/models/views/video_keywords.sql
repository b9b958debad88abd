select
    videos.platform,
    videos.video_id,
    counted.*
from {{ ref('dim_videos') }} as videos
cross join lateral (
    select
        keyword,
        count(*) as comment_count,
        count(*) filter (where newest.sentiment = 'positive') as positive_count,
        count(*) filter (where newest.sentiment = 'negative') as negative_count
    from (
        select comments.keywords, comments.sentiment
        from {{ ref('fct_comments') }} as comments
        where comments.video_id = videos.video_id
            and comments.platform = videos.platform
            and comments.is_spam is not true
        -- The order of the index, which is as good as random within a day.
        order by comments.comment_date desc, hashtext(comments.text) desc
        limit 10000
    ) as newest
    cross join unnest(newest.keywords) as keyword
    group by keyword
) as counted
