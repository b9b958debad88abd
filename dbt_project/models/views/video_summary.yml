models:
  - name: video_summary
    description: One row for each video, with its latest reading, all its comments and its latest crawl.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: title
        description: The latest title.
      - name: url
        description: The address of its page.
      - name: creator_id
        description: See dim_creators.
      - name: creator_name
        description: The creator's public name.
      - name: is_own
        description: The creator is one of yours.
      - name: category
        description: The site's category.
      - name: tags
        description: The tags that the site shows.
      - name: duration_seconds
        description: The length of all its parts.
      - name: published_at
        description: When it was published.
      - name: removed_at
        description: When a crawl first found it gone.
      - name: work_id
        description: Names one work across sites.
      - name: is_sponsored
        description: Set with `reelpulse label`.
      - name: snapshot_date
        description: The day of its latest reading.
      - name: view_gain
        description: The change in views since the reading before.
      - name: gain_day_count
        description: The days that the gain spans.
      - name: view_count
        description: The site's total of views.
      - name: like_count
        description: The site's total of likes.
      - name: comment_count
        description: The site's total of comments.
      - name: danmaku_count
        description: The site's total of danmaku.
      - name: favourite_count
        description: The site's total of favourites.
      - name: coin_count
        description: The site's total of coins.
      - name: share_count
        description: The site's total of shares.
      - name: like_rate
        description: Likes for each view. NULL where the site gives none.
      - name: comment_rate
        description: Comments for each view. NULL where the site gives none.
      - name: favourite_rate
        description: Favourites for each view. NULL where the site gives none.
      - name: coin_rate
        description: Coins for each view. NULL where the site gives none.
      - name: share_rate
        description: Shares for each view. NULL where the site gives none.
      - name: collected_count
        description: Its comments in fct_comments.
      - name: spam_count
        description: The spam among them, which the next seven columns leave out.
      - name: positive_count
        description: The positive comments.
      - name: neutral_count
        description: The neutral comments.
      - name: negative_count
        description: The negative comments.
      - name: net_sentiment
        description: (positive - negative) / (positive + negative).
      - name: net_sentiment_low
        description: The lower end of its 95% Wilson interval.
      - name: net_sentiment_high
        description: The upper end of its 95% Wilson interval.
      - name: weighted_net_sentiment
        description: The same, with each comment counted as 1 plus its likes.
      - name: outcome
        description: How its latest crawl ended. NULL if it was only imported.
      - name: crawled_at
        description: When that crawl ended.
      - name: fetched_count
        description: The comments that crawls have collected.
      - name: advertised_count
        description: The comments that the site says it has.
      - name: coverage_rate
        description: The first of those over the second.
      - name: is_incomplete
        description: Whether its latest crawl left comments unread. A closed or removed video has none.
