models:
  - name: topic_trends
    description: One row for each topic, and one for each category. A video counts in full under each.
    columns:
      - name: category
        description: The category that it rolls up into.
      - name: qid
        description: The Wikidata item, or the knowledge's own id where it has none.
      - name: topic
        description: Its Chinese and English names.
      - name: is_category
        description: The row is a whole category's, and has no qid or topic.
      - name: video_count
        description: The videos that have it.
      - name: view_count
        description: Their views.
      - name: week_view_gain
        description: Views gained this week; see video_weeks.
      - name: prior_view_gain
        description: Views gained the week before.
      - name: rise
        description: This week's gain less the week before's.
      - name: net_sentiment
        description: The net sentiment of all their comments.
      - name: week_net_sentiment
        description: This week's net sentiment.
      - name: prior_net_sentiment
        description: The week before's.
