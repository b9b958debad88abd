models:
  - name: video_keywords
    description: One row for each keyword in a video's newest 10,000 comments, spam left out. Filter it by video.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: keyword
        description: The word.
      - name: comment_count
        description: The comments that use it.
      - name: positive_count
        description: The positive ones.
      - name: negative_count
        description: The negative ones.
