models:
  - name: fct_video_aspect_daily
    description: One row for each video, day and aspect that its comments mention, spam left out.
    config:
      meta:
        key: [platform, video_id, comment_date, aspect]
        scope: {model: int_comment_changes, columns: [platform, video_id, comment_date]}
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
      - name: aspect
        data_type: text
        description: A name from the list of aspects, such as plot or sound.
      - name: comment_count
        data_type: bigint
        description: The comments that use one of its words. A comment can have several aspects.
      - name: positive_count
        data_type: bigint
        description: Those that are positive as a whole.
      - name: negative_count
        data_type: bigint
        description: Those that are negative as a whole.
