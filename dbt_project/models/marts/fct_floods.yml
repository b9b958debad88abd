models:
  - name: fct_floods
    description: One row for each text of four words or more that viewers posted five times or more, on one video in one day.
    config:
      meta:
        key: [platform, video_id, comment_date, text_hash]
        scope: {model: int_flood_changes, columns: [platform, video_id, comment_date, text_hash]}
        indexes:
          by_date: (comment_date)
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
      - name: comment_date
        data_type: date
        description: The day of the comments; see fct_comments.
      - name: text_hash
        data_type: uuid
        description: The MD5 of the text.
      - name: text
        data_type: text
        description: What was copied.
      - name: copy_count
        data_type: bigint
        description: The comments with exactly that text.
