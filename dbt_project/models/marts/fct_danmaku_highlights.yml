models:
  - name: fct_danmaku_highlights
    description: One row for each burst of kept danmaku. A part has up to ten, and may have none.
    config:
      meta:
        key: [video_id, platform, part, rank]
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
      - name: rank
        data_type: bigint
        description: 1 for the burst that is least likely to be chance.
      - name: start_seconds
        data_type: bigint
        description: Its first second, from the start of the part.
      - name: end_seconds
        data_type: bigint
        description: The first second after it.
      - name: peak_seconds
        data_type: bigint
        description: Its busiest second.
      - name: danmaku_count
        data_type: bigint
        description: The kept danmaku within it.
      - name: lift
        data_type: double precision
        description: Their rate, as a multiple of the usual rate around it.
      - name: positive_count
        data_type: bigint
        description: The kept danmaku that are positive.
      - name: negative_count
        data_type: bigint
        description: The kept danmaku that are negative.
      - name: net_sentiment
        data_type: double precision
        description: (positive - negative) / (positive + negative). NULL when both are 0.
      - name: typical_texts
        data_type: text[]
        description: Up to three danmaku that are most like the rest, and unlike each other.
      - name: keywords
        data_type: text[]
        description: Up to five words that are said more here than in the whole part.
