models:
  - name: fct_crawl_coverage
    description: One row for each video and run that crawled it.
    config:
      meta:
        key: [platform, video_id, run_id]
        scope: {model: stg_changed_videos, columns: [platform, video_id]}
        indexes:
          by_video: (video_id, platform, crawled_at)
          by_date: (snapshot_date)
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
      - name: run_id
        data_type: text
        description: Airflow's id of the run.
      - name: snapshot_date
        data_type: date
        description: The day that the run closes.
        constraints: [{type: not_null}]
      - name: crawled_at
        data_type: timestamptz
        description: When the crawl of the video ended.
        constraints: [{type: not_null}]
      - name: outcome
        data_type: text
        description: How it ended. Only complete means that nothing was kept back.
        data_tests:
          - accepted_values:
              arguments:
                values: [complete, capped, login_required, robots_disallowed, blocked, closed, gone, unparseable]
      - name: fetched_count
        data_type: bigint
        description: The comments collected.
      - name: advertised_count
        data_type: bigint
        description: The comments that the site says it has.
      - name: detail
        data_type: text
        description: Why it is not complete.
