models:
  - name: topic_daily
    description: One row for each topic and day. A video counts in full under each of its topics.
    columns:
      - name: qid
        description: The Wikidata item, or the knowledge's own id where it has none.
      - name: topic
        description: Its Chinese and English names.
      - name: category
        description: The category that it rolls up into.
      - name: topic_date
        description: The day of the readings, and on which the comments were posted.
      - name: view_gain
        description: Views that its videos gained.
      - name: positive_count
        description: Positive comments on its videos.
      - name: neutral_count
        description: Neutral ones.
      - name: negative_count
        description: Negative ones.
      - name: net_sentiment
        description: Their net sentiment.
