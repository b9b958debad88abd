models:
  - name: video_topics
    description: One row for each video and topic that it is about.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: See dim_videos.
      - name: qid
        description: The Wikidata item, or the knowledge's own id where it has none.
      - name: topic
        description: Its Chinese and English names.
      - name: label_en
        description: Its English name.
      - name: label_zh
        description: Its Chinese name.
      - name: category
        description: The category that it rolls up into.
      - name: category_zh
        description: That category, in Chinese.
      - name: score
        description: The filter's estimate that it is central, from 0 to 1. NULL where only a member's verdict remains.
      - name: is_confirmed
        description: A member confirmed it.
