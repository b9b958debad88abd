models:
  - name: int_reply_places
    description: One row for each changed reply, with its thread and depth.
  - name: int_comment_changes
    description: >
      Each changed comment as it will be (sign 1) and as it was (sign -1). Adding these to a
      published total gives the new total, without reading the comments that did not change.
  - name: int_flood_changes
    description: One row for each video, day and text that is or was a flood, and changes tonight.
  - name: int_term_changes
    description: One row for each keyword or emote, with what tonight adds to its counts.
