select summary.*, coalesce(summary.title, video_id) as name
from marts.video_summary as summary
inner join {mine} using (platform, video_id)
where %(search)s = ''
    or strpos(lower(concat_ws(' ', summary.title, summary.creator_name, video_id)), lower(%(search)s)) > 0
order by
    case %(order)s
        when 'views' then summary.view_count
        when 'comments' then summary.collected_count
        when 'sentiment' then -summary.net_sentiment
        when 'newest' then date_part('epoch', summary.published_at)
    end desc nulls last,
    summary.snapshot_date desc nulls last,
    summary.view_gain desc nulls last,
    summary.collected_count desc,
    video_id asc,
    platform asc
limit %(limit)s offset %(offset)s
