models:
  - name: video_reactions
    description: One row for each of the five reactions predicted from a poster or clip. Empty while there is too little to learn from.
    columns:
      - name: platform
        description: The site, such as bilibili.
      - name: video_id
        description: The video's id on its platform.
      - name: kind
        description: poster or clip.
      - name: rank
        description: 1 is the likeliest.
      - name: reaction
        description: A word that viewers use.
      - name: share
        description: Its expected share of all reaction words in the comments.
      - name: lift
        description: That share, over the word's share under the average picture.
