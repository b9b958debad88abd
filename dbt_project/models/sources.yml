sources:
  - name: raw
    description: Observations parsed from the landing zone. Rows are added, never edited.
    tables:
      - name: batches
      - name: dirty
      - name: state
      - name: videos
      - name: counters
      - name: comments
      - name: danmaku
      - name: coverage
      - name: scores

  - name: app
    description: What people enter.
    tables:
      - name: watchlist
      - name: video_labels
      - name: corrections

  - name: marts
    description: The marts as published before tonight. Read them through the `published` macro.
    tables:
      - name: dim_videos
      - name: fct_comments
      - name: fct_danmaku
      - name: fct_video_daily
      - name: fct_video_sentiment_daily
