models:
  - name: video_names
    description: One row for each video, with names that are never NULL, to label and filter any other mart.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: creator_id
        description: See dim_creators.
      - name: video_id
        description: The video's id on its platform.
      - name: video
        description: Its plain_title, followed by its platform and id if another video has the same.
      - name: creator
        description: The creator's name, followed by their platform and id if another has the same. With no name, their id, or else Unknown.
      - name: is_own
        description: The creator is one of yours.
      - name: plain_title
        description: Its title, or else its id.
