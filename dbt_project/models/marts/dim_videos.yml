models:
  - name: dim_videos
    description: One row for each video.
    config:
      meta:
        key: [platform, video_id]
        scope: {model: stg_changed_videos, columns: [platform, video_id]}
        indexes:
          by_creator: (creator_id, platform, published_at, video_id)
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
      - name: creator_id
        data_type: text
        description: Who published it; see dim_creators.
      - name: title
        data_type: text
        description: The latest title.
      - name: description
        data_type: text
        description: The latest description.
      - name: duration_seconds
        data_type: bigint
        description: The length of all its parts.
      - name: director
        data_type: text
        description: The director, where the site names one.
      - name: cast_names
        data_type: text[]
        description: The cast or co-creators.
      - name: category
        data_type: text
        description: The site's category.
      - name: tags
        data_type: text[]
        description: The tags that the site shows.
      - name: poster_url
        data_type: text
        description: The address of its cover.
      - name: published_at
        data_type: timestamptz
        description: When it was published.
      - name: published_date
        data_type: date
        description: The day it was published.
      - name: url
        data_type: text
        description: The address of its page.
      - name: part_ids
        data_type: text[]
        description: The site's id of each part, in order.
      - name: removed_at
        data_type: timestamptz
        description: When a crawl first found it gone. NULL while it is up.
      - name: work_id
        data_type: text
        description: Names one work across sites. Set with `reelpulse label`.
      - name: is_sponsored
        data_type: boolean
        description: Set with `reelpulse label`. NULL until then.
