"""What the stage, the commands and the site ask of the warehouse."""

# A video is seen by its poster, or else by its clip.
PICTURES = """
    select distinct on (platform, video_id) platform, video_id, digest
    from raw.current_media inner join raw.visual_files using (digest)
    where visual_files.aesthetic_score is not null
    order by platform, video_id, kind = 'poster' desc
"""

# Changes when the pictures or their comments have grown by a twentieth, or some were taken back.
EVIDENCE = f"""
    select
        count(*) as picture_count,
        concat_ws(
            ' ', floor(log(1.05, 1 + count(*))), floor(log(1.05, 1 + sum(comment_count))),
            (select count(finished_at) from app.erasures),
            (select count(*) from raw.batches where status = 'undone')
        ) as mark
    from ({PICTURES}) as pictures
    left join marts.fct_video_sentiment using (platform, video_id)
"""

# Each of the newest 2,000 pictures, with the keywords of its video's newest 500 comments.
USAGES = f"""
    select pictures.digest, usages.*
    from (
        select pictures.* from ({PICTURES}) as pictures
        inner join marts.dim_videos as videos using (platform, video_id)
        order by videos.published_at desc nulls last, platform, video_id limit 2000
    ) as pictures
    cross join lateral (
        select
            word,
            count(*) as comment_count,
            count(*) filter (where sentiment = 'positive') as positive_count,
            count(*) filter (where sentiment = 'negative') as negative_count
        from (
            select keywords, sentiment from marts.fct_comments
            where video_id = pictures.video_id and platform = pictures.platform
                and is_spam is not true and is_abusive is not true and is_creator is not true
            order by comment_date desc, hashtext(text) desc limit 500
        ) as newest
        cross join unnest(keywords) as word
        group by word
    ) as usages
    order by pictures.digest
"""

# For the assistant: short comments with each of `words`, on the videos that fill {videos}.
COMMENTS_WITH_WORDS = """
    select found.text
    from unnest(%(words)s::text[]) as wanted (word)
    cross join lateral (
        select text from marts.fct_comments inner join {videos} using (platform, video_id)
        where words @> array[wanted.word] and length(text) <= 120
            and is_spam is not true and is_abusive is not true and is_creator is not true
        limit 300
    ) as found
"""
