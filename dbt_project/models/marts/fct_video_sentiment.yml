models:
  - name: fct_video_sentiment
    description: One row for each video that has comments.
    config:
      meta:
        key: [platform, video_id]
        scope: {model: int_comment_changes, columns: [platform, video_id]}
    columns:
      - &platform
        name: platform
        data_type: text
        description: The site, such as bilibili.
      - &video_id
        name: video_id
        data_type: text
        description: The video's id on its platform.
      - &comment_count
        name: comment_count
        data_type: bigint
        description: All its comments, with spam and those that have no sentiment.
      - &spam_count
        name: spam_count
        data_type: bigint
        description: The spam, which every column below leaves out.
      - &question_count
        name: question_count
        data_type: bigint
        description: The comments that ask something.
      - &positive_count
        name: positive_count
        data_type: bigint
        description: The positive comments.
      - &neutral_count
        name: neutral_count
        data_type: bigint
        description: The neutral comments.
      - &negative_count
        name: negative_count
        data_type: bigint
        description: The negative comments.
      - &net_sentiment
        name: net_sentiment
        data_type: double precision
        description: (positive - negative) / (positive + negative). NULL when both are 0.
      - &net_sentiment_low
        name: net_sentiment_low
        data_type: double precision
        description: The lower end of its 95% Wilson interval.
      - &net_sentiment_high
        name: net_sentiment_high
        data_type: double precision
        description: The upper end of its 95% Wilson interval.
      - &positive_weight
        name: positive_weight
        data_type: numeric
        description: The positive comments, each counted as 1 plus its likes.
      - &negative_weight
        name: negative_weight
        data_type: numeric
        description: The negative comments, each counted as 1 plus its likes.
      - &squared_weight
        name: squared_weight
        data_type: numeric
        description: The sum of the squares of those weights.
      - &weighted_net_sentiment
        name: weighted_net_sentiment
        data_type: double precision
        description: Net sentiment on those weights.
      - &weighted_net_sentiment_low
        name: weighted_net_sentiment_low
        data_type: double precision
        description: The lower end of its 95% Wilson interval, at the effective sample size.
      - &weighted_net_sentiment_high
        name: weighted_net_sentiment_high
        data_type: double precision
        description: The upper end of that interval.

  - name: fct_video_sentiment_daily
    description: One row for each video and day on which it was commented on.
    config:
      meta:
        key: [platform, video_id, comment_date]
        scope: {model: int_comment_changes, columns: [platform, video_id, comment_date]}
        indexes:
          by_date: (comment_date)
    columns:
      - *platform
      - *video_id
      - name: comment_date
        data_type: date
        description: The day of the comments; see fct_comments.
      - *comment_count
      - *spam_count
      - *question_count
      - *positive_count
      - *neutral_count
      - *negative_count
      - *net_sentiment
      - *net_sentiment_low
      - *net_sentiment_high
      - *positive_weight
      - *negative_weight
      - *squared_weight
      - *weighted_net_sentiment
      - *weighted_net_sentiment_low
      - *weighted_net_sentiment_high
