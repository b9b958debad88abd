models:
  - name: tag_trends
    description: One row for each tag of a known video.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: tag
        description: The tag.
      - name: video_count
        description: The videos that carry it.
      - name: week_view_gain
        description: Views gained this week; see video_weeks.
      - name: prior_view_gain
        description: Views gained the week before.
      - name: rise
        description: This week's gain less the week before's.
