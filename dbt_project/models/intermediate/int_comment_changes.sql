select * from {{ comment_changes([
    'platform', 'video_id', 'comment_date', 'root_comment_id', 'depth', 'like_count', 'sentiment',
    'is_question', 'is_spam', 'is_abusive', 'aspects'
]) }} as changes
