models:
  - name: fct_threads
    description: One row for each thread with collected replies, spam left out.
    config:
      meta:
        key: [root_comment_id, platform, video_id]
        scope: {model: int_comment_changes, columns: [root_comment_id, platform, video_id]}
        indexes:
          arguments: (hostile_count desc) where is_argument
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
      - name: root_comment_id
        data_type: text
        description: The comment at its top.
      - name: reply_count
        data_type: bigint
        description: Its collected replies, at any depth.
      - name: rejoinder_count
        data_type: bigint
        description: The replies that answer another reply.
      - name: hostile_count
        data_type: bigint
        description: The replies that are negative or abusive.
      - name: is_argument
        data_type: boolean
        description: It has 5 replies or more, 2 are rejoinders, and a third are hostile.
