models:
  - name: video_media
    description: One row for each video and kind of file, with its newest file or the reason why it has none.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: kind
        description: clip or poster.
      - name: digest
        description: The file's SHA-256, which is its name in the media store.
      - name: byte_count
        description: The file's size.
      - name: duration_seconds
        description: How much of a clip could be read.
      - name: status
        description: stored (a poster), waiting, matched or blank; or else not_fetched, missing, empty, unreadable, audio_only, truncated, too_large or too_slow.
      - name: detail
        description: What is wrong, in words.
      - name: observed_at
        description: When it was fetched or imported.
