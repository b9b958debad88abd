models:
  - name: video_weeks
    description: One row for each video, with the last 7 days of data and the 7 before.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: creator_id
        description: See dim_creators.
      - name: category
        description: The site's category.
      - name: tags
        description: The tags that the site shows.
      - name: week_view_gain
        description: Views gained in the 7 days that end with the newest reading of any video. A gain is spread evenly over the days that it spans.
      - name: week_positive_count
        description: Positive comments in the 7 days that end with the newest comment.
      - name: week_negative_count
        description: Negative comments in those days.
      - name: prior_view_gain
        description: Views gained in the 7 days before. NULL without a reading that covers them.
      - name: prior_positive_count
        description: Positive comments in the 7 days before.
      - name: prior_negative_count
        description: Negative comments in the 7 days before.
