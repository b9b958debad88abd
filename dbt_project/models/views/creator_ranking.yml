models:
  - name: creator_ranking
    description: One row for each creator, this week against the week before.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: creator_id
        description: See dim_creators.
      - name: video_count
        description: Their known videos.
      - name: week_view_gain
        description: Views gained this week; see video_weeks.
      - name: prior_view_gain
        description: Views gained the week before.
      - name: week_opinion_count
        description: This week's positive and negative comments.
      - name: week_net_sentiment
        description: Net sentiment on those.
      - name: prior_net_sentiment
        description: Net sentiment the week before.
      - name: creator_name
        description: The creator's public name.
      - name: is_own
        description: The creator is one of yours.
      - name: view_gain_change
        description: The change in the gain, as a share of the week before's.
      - name: view_rank
        description: Their place on the platform by this week's gain, from 1.
