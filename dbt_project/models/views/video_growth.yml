models:
  - name: video_growth
    description: One row for each reading of a video, against its creator's ten previous videos at the same age. Filter it by video or date.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: creator_id
        description: See dim_creators.
      - name: snapshot_date
        description: The day that the reading closes.
      - name: age_days
        description: Days since it was published; 0 on that day.
      - name: view_count
        description: The site's total of views.
      - name: daily_view_gain
        description: The gain in views, divided by the days that it spans. At age 0, all its views.
      - name: usual_video_count
        description: How many of those ten were read at this age.
      - name: usual_view_count
        description: Their median views at this age.
      - name: usual_view_count_low
        description: Their lower quartile.
      - name: usual_view_count_high
        description: Their upper quartile.
      - name: usual_daily_view_gain
        description: Their median daily gain at this age.
      - name: view_ratio
        description: Its views over the usual.
      - name: gain_ratio
        description: Its daily gain over the usual.
      - name: is_breakout
        description: It gained 100 views or more, and three times the usual of at least three videos.
      - name: recent_daily_view_gain
        description: Its own daily gain over the seven readings before.
      - name: acceleration
        description: Its daily gain over that.
