models:
  - name: fct_video_daily
    description: One row for each video and day on which its counters were read.
    config:
      meta:
        key: [platform, video_id, snapshot_date]
        scope: {model: stg_changed_videos, columns: [platform, video_id]}
        indexes:
          by_date: (snapshot_date)
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
      - name: snapshot_date
        data_type: date
        description: The day that the reading closes.
      - name: view_count
        data_type: bigint
        description: The site's total of views. NULL where it gives none.
      - name: like_count
        data_type: bigint
        description: The site's total of likes. NULL where it gives none.
      - name: dislike_count
        data_type: bigint
        description: The site's total of dislikes. NULL where it gives none.
      - name: comment_count
        data_type: bigint
        description: The site's total of comments. NULL where it gives none.
      - name: danmaku_count
        data_type: bigint
        description: The site's total of danmaku. NULL where it gives none.
      - name: favourite_count
        data_type: bigint
        description: The site's total of favourites. NULL where it gives none.
      - name: coin_count
        data_type: bigint
        description: The site's total of coins. NULL where it gives none.
      - name: share_count
        data_type: bigint
        description: The site's total of shares. NULL where it gives none.
      - name: score
        data_type: double precision
        description: The site's rating, where it has one.
      - name: view_gain
        data_type: bigint
        description: The change in views since the reading before. NULL on the first.
      - name: like_gain
        data_type: bigint
        description: The change in likes since the reading before. NULL on the first.
      - name: dislike_gain
        data_type: bigint
        description: The change in dislikes since the reading before. NULL on the first.
      - name: comment_gain
        data_type: bigint
        description: The change in comments since the reading before. NULL on the first.
      - name: danmaku_gain
        data_type: bigint
        description: The change in danmaku since the reading before. NULL on the first.
      - name: favourite_gain
        data_type: bigint
        description: The change in favourites since the reading before. NULL on the first.
      - name: coin_gain
        data_type: bigint
        description: The change in coins since the reading before. NULL on the first.
      - name: share_gain
        data_type: bigint
        description: The change in shares since the reading before. NULL on the first.
      - name: score_gain
        data_type: double precision
        description: The change in the rating since the reading before.
      - name: gain_day_count
        data_type: integer
        description: The days that the gains span. Above 1 after a night without a reading.
      - name: has_fallen
        data_type: boolean
        description: A counter is lower than at the reading before.
        constraints: [{type: not_null}]
