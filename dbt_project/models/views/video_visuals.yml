models:
  - name: video_visuals
    description: One row for each video's poster, and one for its clip. Empty without the vision extra.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: kind
        description: poster or clip.
      - name: sentiment_score
        description: How pleasant it looks, from -1 to 1.
      - name: aesthetic_score
        description: How good it looks, from 0 to 1.
      - name: emotion
        description: The strongest of Plutchik's eight emotions, if one stands out.
      - name: concepts
        description: The adjective-noun pairs that it shows, the likeliest first.
      - name: concepts_chinese
        description: The same pairs, in Chinese.
      - name: faults
        description: What to put right, such as blurry, dark or shaky, the costliest first.
      - name: fused_sentiment
        description: positive, neutral or negative, for the picture and the title together.
      - name: fused_score
        description: The probability that the two are positive, less that of negative.
      - name: note
        description: Why the file has no scores, or what part of it was left out.
      - name: model_version
        description: The model that scored it.
