models:
  - name: duplicate_pairs
    description: One row for each two videos that share footage, the earlier upload first.
    columns:
      - name: platform
        description: The earlier upload's site.
      - name: video_id
        description: The earlier upload's id.
      - name: copy_platform
        description: The later upload's site.
      - name: copy_video_id
        description: The later upload's id.
      - name: similarity
        description: How well the shared footage agrees, up to 1 for the same file.
      - name: is_mirrored
        description: One is the other's mirror image.
      - name: shared_seconds
        description: How much of the earlier upload is in the later.
      - name: spans
        description: Each shared stretch in seconds, from a_start to a_end in the earlier and b_start to b_end in the later.
      - name: published_at
        description: When the earlier was uploaded.
      - name: copy_published_at
        description: When the later was uploaded.
      - name: is_order_known
        description: False if a date is missing or they are equal, and either may be the copy.
      - name: is_same_owner
        description: They have the same creator or work_id, or both creators are yours.
      - name: view_count
        description: The earlier upload's views, as last read.
      - name: copy_view_count
        description: The later upload's views, as last read.
      - name: copy_removed_at
        description: When the later upload was found to be gone.
      - name: found_at
        description: When the pair became known.
      - name: digest
        description: The earlier upload's clip. See video_media.
      - name: copy_digest
        description: The later upload's clip.
