select keyword, comment_count, marts.net_sentiment(positive_count, negative_count) as net_sentiment
from marts.video_keywords
where platform = %(platform)s and video_id = %(video_id)s
order by comment_count desc, keyword asc
limit 60
