{% set highlights = source('raw', 'danmaku_highlights') %}

with opinions as (
    select
        platform,
        video_id,
        part,
        highlights.rank,
        sum(seconds.positive_count)::bigint as positive_count,
        sum(seconds.negative_count)::bigint as negative_count
    from {{ highlights }} as highlights
    inner join {{ ref('fct_danmaku_timeline') }} as seconds using (platform, video_id, part)
    where seconds.offset_seconds between highlights.start_seconds and highlights.end_seconds - 1
    group by platform, video_id, part, highlights.rank
),

quotes as (
    select
        highlights.platform,
        highlights.video_id,
        highlights.part,
        highlights.rank,
        array_agg(danmaku.text order by typical.place) as typical_texts
    from {{ highlights }} as highlights
    cross join unnest(highlights.typical_ids) with ordinality as typical (danmaku_id, place)
    inner join {{ ref('fct_danmaku') }} as danmaku
        on highlights.platform = danmaku.platform and typical.danmaku_id = danmaku.danmaku_id
    group by highlights.platform, highlights.video_id, highlights.part, highlights.rank
)

select
    platform,
    video_id,
    part,
    rank,
    highlights.start_seconds,
    highlights.end_seconds,
    highlights.peak_seconds,
    highlights.danmaku_count,
    highlights.lift,
    highlights.keywords,
    quotes.typical_texts,
    opinions.positive_count,
    opinions.negative_count,
    marts.net_sentiment(opinions.positive_count, opinions.negative_count) as net_sentiment
from {{ highlights }} as highlights
inner join opinions using (platform, video_id, part, rank)
inner join quotes using (platform, video_id, part, rank)
