select crawled_at, outcome, fetched_count, advertised_count
from marts.fct_crawl_coverage
where platform = %(platform)s and video_id = %(video_id)s
order by crawled_at desc
limit 5
