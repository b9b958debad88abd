models:
  - name: dim_creators
    description: One row for each creator of a known video.
    config:
      meta:
        key: [platform, creator_id]
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: creator_id
        data_type: text
        description: The creator's id on the platform.
      - name: name
        data_type: text
        description: The latest public name.
      - name: is_own
        data_type: boolean
        description: The creator, or one of their videos, is watched with `--own`.
        constraints: [{type: not_null}]
