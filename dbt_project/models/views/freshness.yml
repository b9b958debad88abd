models:
  - name: freshness
    description: One row for each platform, with the age and completeness of its data.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_count
        description: Its known videos.
      - name: last_reading_date
        description: The newest day with counters.
      - name: last_crawled_at
        description: When the latest crawl of a video ended.
      - name: hours_since_crawl
        description: The hours from then to the moment of the query.
      - name: incomplete_video_count
        description: The videos whose latest crawl left comments unread. Closed and removed ones have none.
      - name: collected_count
        description: Its comments in fct_comments.
      - name: coverage_rate
        description: Comments fetched over comments advertised, where the site advertises a number.
