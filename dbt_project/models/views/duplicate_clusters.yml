models:
  - name: duplicate_clusters
    description: One row for each earliest upload that has copies, with the views that they took.
    columns:
      - name: platform
        description: The earliest upload's site.
      - name: video_id
        description: The earliest upload's id.
      - name: title
        description: Its title.
      - name: creator_id
        description: See dim_creators.
      - name: published_at
        description: When it was uploaded.
      - name: view_count
        description: Its own views.
      - name: copy_count
        description: Its copies, and copies of those. See duplicate_copies.
      - name: foreign_copy_count
        description: Those of them that have another owner.
      - name: taken_view_count
        description: The views of those other owners' copies.
      - name: taken_view_rate
        description: Their share of the views that they and the earliest upload have together.
