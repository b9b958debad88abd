sources:
  - name: raw
    description: Observations parsed from the landing zone. Rows are added, never edited.
    tables:
      - name: batches
      - name: dirty
      - name: state
      - name: videos
      - name: counters
        config:
          loaded_at_field: observed_at
          freshness:
            warn_after: {count: 26, period: hour}
            error_after: {count: 50, period: hour}
      - name: comments
      - name: danmaku
      - name: coverage
        # A home that only imports has no crawls, and that is no error.
        config:
          loaded_at_field: observed_at
          freshness:
            warn_after: {count: 26, period: hour}
      - name: scores
      - name: comment_models
      - name: wordings
      - name: danmaku_noise
      - name: danmaku_highlights
      - name: gate_results
      - name: fingerprints
      - name: clip_matches
      - name: topic_candidates
      - name: topics
      - name: current_media
      - name: visual_files
      - name: visual_covers
      - name: visual_fusions
      - name: visual_reactions
      - name: visual_links

  - name: app
    description: What people enter.
    tables:
      - name: watchlist
      - name: video_labels
      - name: corrections
      - name: topic_verdicts

  - name: marts
    description: The marts as published before tonight. Read them through the `published` macro.
    tables:
      - name: dim_videos
      - name: fct_comments
      - name: fct_danmaku
      - name: fct_recent_terms
      - name: fct_threads
      - name: fct_video_aspect_daily
      - name: fct_video_daily
      - name: fct_video_sentiment
      - name: fct_video_sentiment_daily
