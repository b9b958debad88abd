{{ sentiment_totals('fct_video_sentiment', ['platform', 'video_id']) }}
