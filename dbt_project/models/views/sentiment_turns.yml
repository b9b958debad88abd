models:
  - name: sentiment_turns
    description: One row for each video and day with 10 rated comments or more, against the video's 7 days before. Filter it by video or date.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: comment_date
        description: The day of the comments; see fct_comments.
      - name: rated_count
        description: The day's positive, neutral and negative comments.
      - name: baseline_rated_count
        description: The same, in the 7 days before.
      - name: net_sentiment
        description: The day's net sentiment.
      - name: baseline_net_sentiment
        description: That of the 7 days before.
      - name: negative_share
        description: The share of the day's rated comments that are negative.
      - name: baseline_negative_share
        description: That of the 7 days before.
      - name: turn
        description: up or down where the two 95% intervals do not meet, else NULL.
      - name: is_negative_surge
        description: The negative share of 30 comments or more is 15 points, and 2.6 standard errors, above a baseline of 10 or more.
