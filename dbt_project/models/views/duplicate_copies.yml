models:
  - name: duplicate_copies
    description: One row for each video that repeats an earlier one, with the earliest upload that its pairs lead back to.
    columns:
      - name: copy_platform
        description: The copy's site.
      - name: copy_video_id
        description: The copy's id.
      - name: platform
        description: The earliest upload's site.
      - name: video_id
        description: The earliest upload's id. With platform, it names the cluster.
      - name: copy_published_at
        description: When the copy was uploaded.
      - name: copy_view_count
        description: The copy's views, as last read.
      - name: copy_removed_at
        description: When the copy was found to be gone.
      - name: is_same_owner
        description: It is paired with the earliest upload itself, and has the same owner.
