select
    summary.*,
    topics.qid,
    topics.label_en,
    topics.label_zh,
    coalesce(summary.title, video_id) as name
from marts.video_topics as topics
inner join {mine} using (platform, video_id)
inner join marts.video_summary as summary using (platform, video_id)
where topics.qid = %(qid)s
order by summary.view_count desc nulls last, video_id asc, platform asc
limit %(limit)s offset %(offset)s
