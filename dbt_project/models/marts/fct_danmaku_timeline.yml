models:
  - name: fct_danmaku_timeline
    description: One row for each second of a video that has a danmaku. Other seconds have no row.
    config:
      meta:
        key: [video_id, platform, part, offset_seconds]
        scope: {model: stg_changed_timelines, columns: [platform, video_id, part]}
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
      - name: part
        data_type: bigint
        description: The part of the video, from 1.
      - name: offset_seconds
        data_type: bigint
        description: Whole seconds from the start of the part.
      - name: danmaku_count
        data_type: bigint
        description: All danmaku of that second, noise included.
      - name: noise_count
        data_type: bigint
        description: Those flagged as noise.
      - name: kept_count
        data_type: bigint
        description: The rest, with or without a sentiment.
      - name: positive_count
        data_type: bigint
        description: The kept danmaku that are positive.
      - name: neutral_count
        data_type: bigint
        description: The kept danmaku that are neutral.
      - name: negative_count
        data_type: bigint
        description: The kept danmaku that are negative.
      - name: net_sentiment
        data_type: double precision
        description: (positive - negative) / (positive + negative). NULL when both are 0.
