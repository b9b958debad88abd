models:
  - name: fct_video_titles
    description: One row for each title that a video has had, in order. A title that returns has a new row.
    config:
      meta:
        key: [platform, video_id, title_number]
        scope: {model: stg_changed_videos, columns: [platform, video_id]}
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
      - name: title_number
        data_type: bigint
        description: From 1.
      - name: title
        data_type: text
        description: The title.
      - name: first_seen_at
        data_type: timestamptz
        description: When it was first read.
      - name: last_seen_at
        data_type: timestamptz
        description: When it was last read.
