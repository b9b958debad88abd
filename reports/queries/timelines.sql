-- The two newest videos' busiest parts. One with highlights comes before one without.
with busiest as (
    select distinct on (platform, video_id) platform, video_id, part, sum(kept_count) as kept_count
    from marts.fct_danmaku_timeline
    group by platform, video_id, part
    order by platform asc, video_id asc, sum(kept_count) desc, part asc
),

shown as (
    select
        platform,
        video_id,
        busiest.part,
        coalesce(videos.title, video_id)
        || case when busiest.part > 1 then ', part ' || busiest.part else '' end as title
    from busiest
    inner join marts.dim_videos as videos using (platform, video_id)
    order by
        (platform, video_id) in (
            select highlights.platform, highlights.video_id
            from marts.fct_danmaku_highlights as highlights
        ) desc,
        videos.published_at desc nulls last,
        busiest.kept_count desc,
        video_id asc
    limit 2
)

select
    seconds.*,
    shown.title
from shown
inner join marts.fct_danmaku_timeline as seconds using (platform, video_id, part)
order by platform, video_id
