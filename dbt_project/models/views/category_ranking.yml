models:
  - name: category_ranking
    description: One row for each category and creator with a video in it.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: category
        description: The site's category.
      - name: creator_id
        description: See dim_creators.
      - name: video_count
        description: Their known videos in it.
      - name: week_view_gain
        description: Views gained this week; see video_weeks.
      - name: week_net_sentiment
        description: This week's net sentiment.
      - name: creator_name
        description: The creator's public name.
      - name: is_own
        description: The creator is one of yours.
      - name: view_share
        description: Their share of the gain of the creators that you follow in it.
      - name: view_rank
        description: Their place in it by this week's gain, from 1.
