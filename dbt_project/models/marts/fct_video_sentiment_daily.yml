models:
  - name: fct_video_sentiment_daily
    description: One row for each video and day on which it was commented on.
    config:
      meta:
        key: [platform, video_id, comment_date]
        scope: {model: int_comment_changes, columns: [platform, video_id, comment_date]}
        indexes:
          by_date: (comment_date)
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
      - name: comment_date
        data_type: date
        description: The day of the comments; see fct_comments.
      - name: comment_count
        data_type: bigint
        description: All comments of that day, with or without a sentiment.
      - name: positive_count
        data_type: bigint
        description: The positive comments.
      - name: neutral_count
        data_type: bigint
        description: The neutral comments.
      - name: negative_count
        data_type: bigint
        description: The negative comments.
      - name: net_sentiment
        data_type: double precision
        description: (positive - negative) / (positive + negative). NULL when both are 0.
      - name: net_sentiment_low
        data_type: double precision
        description: The lower end of its 95% Wilson interval.
      - name: net_sentiment_high
        data_type: double precision
        description: The upper end of its 95% Wilson interval.
