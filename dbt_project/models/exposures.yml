exposures:
  - name: dashboards
    type: dashboard
    description: The Superset dashboards, from `reelpulse dashboards`.
    owner: {name: Reelpulse}
    depends_on:
      - ref('fct_comments')
      - ref('fct_crawl_coverage')
      - ref('fct_danmaku_timeline')
      - ref('fct_floods')
      - ref('fct_threads')
      - ref('fct_video_aspect_daily')
      - ref('fct_video_daily')
      - ref('fct_video_sentiment_daily')
      - ref('fct_video_titles')
      - ref('pipeline_batches')
      - ref('pipeline_checks')
      - ref('rising_terms')
      - ref('sentiment_turns')
      - ref('tag_trends')
      - ref('topic_trends')
      - ref('unanswered_comments')
      - ref('video_growth')
      - ref('video_keywords')
      - ref('video_names')
      - ref('video_summary')
      - ref('video_topics')
      - ref('video_weeks')

  - name: members_site
    type: application
    description: The members' site, with its alerts and digests.
    owner: {name: Reelpulse}
    depends_on:
      - ref('dim_creators')
      - ref('dim_videos')
      - ref('duplicate_pairs')
      - ref('fct_comments')
      - ref('fct_crawl_coverage')
      - ref('fct_danmaku_highlights')
      - ref('fct_danmaku_timeline')
      - ref('fct_video_aspect_daily')
      - ref('fct_video_daily')
      - ref('fct_video_sentiment_daily')
      - ref('sentiment_turns')
      - ref('topic_candidates')
      - ref('unanswered_comments')
      - ref('video_growth')
      - ref('video_keywords')
      - ref('video_names')
      - ref('video_summary')
      - ref('video_topics')
      - ref('video_weeks')

  - name: report
    type: analysis
    description: The HTML file from `reelpulse report`.
    owner: {name: Reelpulse}
    depends_on:
      - ref('dim_creators')
      - ref('dim_videos')
      - ref('fct_comments')
      - ref('fct_crawl_coverage')
      - ref('fct_danmaku_highlights')
      - ref('fct_danmaku_timeline')
      - ref('fct_video_daily')
      - ref('fct_video_sentiment_daily')
