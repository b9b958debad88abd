models:
  - name: fct_danmaku
    description: One row for each danmaku. Noise is flagged, never left out.
    config:
      meta:
        key: [danmaku_id, platform]
        scope: {model: stg_changed_timelines, columns: [platform, video_id, part]}
        indexes:
          by_video: (video_id, platform, part, offset_ms)
          by_part: (part_id)
          by_noise_model: (noise_model_version)
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: danmaku_id
        data_type: text
        description: The danmaku's id on its platform.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
        constraints: [{type: not_null}]
      - name: part
        data_type: bigint
        description: The part of the video, from 1.
        constraints: [{type: not_null}]
      - name: part_id
        data_type: text
        description: The site's id of that part.
      - name: offset_ms
        data_type: bigint
        description: Milliseconds from the start of the part.
      - name: text
        data_type: text
        description: What the viewer wrote, with mentions and phone numbers masked.
        constraints: [{type: not_null}]
      - name: sent_at
        data_type: timestamptz
        description: When it was sent.
      - name: author_key
        data_type: text
        description: A keyed hash of the writer. It means nothing outside this home.
      - name: mode
        data_type: bigint
        description: How the player shows it. From 7 up it is a script, not a remark.
      - name: sentiment
        data_type: text
        description: positive, neutral or negative. NULL in a language that no model reads.
        data_tests:
          - accepted_values:
              arguments:
                values: [positive, neutral, negative]
      - name: sentiment_score
        data_type: double precision
        description: From -1 to 1. It carries the intensity, and a neutral row keeps its leaning.
      - name: model_version
        data_type: text
        description: The sentiment model that scored the text.
        constraints: [{type: not_null}]
      - name: noise_probability
        data_type: double precision
        description: The chance that it is an advert, meaningless or irrelevant.
        constraints: [{type: not_null}]
      - name: is_noise
        data_type: boolean
        description: Whether that chance is above the model's threshold.
      - name: noise_reason
        data_type: text
        description: advert, meaningless, irrelevant or script. NULL for a danmaku that is kept.
      - name: noise_model_version
        data_type: text
        description: The noise model that judged it.
