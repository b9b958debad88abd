{{ sentiment_totals('fct_video_sentiment_daily', ['platform', 'video_id', 'comment_date']) }}
