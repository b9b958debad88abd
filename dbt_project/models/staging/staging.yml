models:
  - name: stg_changed_videos
    description: One row for each video that tonight rebuilds, or takes away.
  - name: stg_changed_comments
    description: One row for each comment that tonight rebuilds, or takes away.
  - name: stg_changed_danmaku
    description: One row for each danmaku that tonight rebuilds, or takes away.
  - name: stg_videos
    description: One row for each changed video, with all its observations merged.
  - name: stg_video_parts
    description: One row for each part of every known video.
  - name: stg_comments
    description: One row for each changed comment, with all its observations merged.
  - name: stg_danmaku
    description: >
      One row for each changed danmaku, merged and placed under its video and part, and for each
      other danmaku of a changed timeline.
  - name: stg_changed_timelines
    description: One row for each part of a video on which a danmaku came, went or changed.
  - name: stg_texts
    description: One row for each distinct text among the changed comments and danmaku.

seeds:
  - name: aspects
    description: One row for each word that shows a comment to be about an aspect. A home's own aspects.csv takes its place.
    config:
      column_types: {aspect: text, word: text}
