models:
  - name: video_covers
    description: One row for each keyframe of a video's clip, up to eight, ranked as covers.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: rank
        description: 1 is the best cover.
      - name: offset_seconds
        description: Where the frame is in the clip.
      - name: aesthetic_score
        description: How good it looks as a still, from 0 to 1.
      - name: sentiment_score
        description: How pleasant it looks, from -1 to 1.
      - name: concepts
        description: The adjective-noun pairs that it shows, the likeliest first.
      - name: faults
        description: What to put right, the costliest first.
