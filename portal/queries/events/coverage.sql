-- A video whose comments could be read the time before, and could not this time.
select platform, video_id, crawl.snapshot_date as day, crawl.outcome
from marts.fct_crawl_coverage as crawl
inner join {mine} using (platform, video_id)
where crawl.snapshot_date >= %(since)s
    and crawl.outcome not in ('complete', 'capped', 'gone')
    and (
        select earlier.outcome from marts.fct_crawl_coverage as earlier
        where (earlier.platform, earlier.video_id) = (crawl.platform, crawl.video_id)
            and earlier.crawled_at < crawl.crawled_at
        order by earlier.crawled_at desc
        limit 1
    ) in ('complete', 'capped')
order by day
