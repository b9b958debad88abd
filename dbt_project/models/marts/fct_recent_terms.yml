models:
  - name: fct_recent_terms
    description: One row for each keyword or emote of the last 14 days of comments, spam left out.
    config:
      meta:
        key: [term]
        scope: {model: int_term_changes, columns: [term]}
    columns:
      - name: term
        data_type: text
        description: The keyword or emote.
      - name: week_count
        data_type: bigint
        description: The comments that use it, in the 7 days that end with the newest comment.
      - name: prior_count
        data_type: bigint
        description: The same, in the 7 days before those.
      - name: positive_count
        data_type: bigint
        description: The positive ones among this week's.
      - name: negative_count
        data_type: bigint
        description: The negative ones among this week's.
