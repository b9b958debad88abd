models:
  - name: rising_terms
    description: One row for each keyword or emote in three or more comments of the last 7 days of data.
    columns:
      - name: term
        description: The keyword or emote.
      - name: week_count
        description: The comments that use it this week.
      - name: prior_count
        description: The same, the week before. 0 if it is new.
      - name: net_sentiment
        description: Of this week's comments that use it.
      - name: kind
        description: keyword or emote.
      - name: lift
        description: Its share of this week's comments over its share of the week before's, with 1 added to that count. NULL if that week had no comments.
