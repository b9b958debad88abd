models:
  - name: unanswered_comments
    description: One row for each question or negative comment at the top of a thread that holds no collected reply by the video's creator.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: comment_id
        description: The comment's id on its platform.
      - name: comment_date
        description: The day it was posted.
      - name: text
        description: What the viewer wrote.
      - name: like_count
        description: Its likes when last read.
      - name: reply_count
        description: Its replies, as the site counts them.
      - name: sentiment
        description: positive, neutral or negative.
      - name: is_question
        description: It asks something.
