models:
  - name: fct_comments
    description: One row for each comment or reply.
    config:
      meta:
        key: [comment_id, platform]
        scope: {model: stg_changed_comments, columns: [platform, comment_id]}
        indexes:
          by_video: (video_id, platform, comment_date, hashtext(text))
          by_date: (comment_date)
          by_likes: (like_count desc nulls last)
          # The same order for Superset, which cannot write `nulls last`.
          by_fewest_likes: ((-like_count))
          by_open_remark: >
            (video_id, platform, like_count desc nulls last)
            where depth = 1 and (is_question or sentiment = 'negative')
          by_word: using gin (words)
          by_creator_reply: (root_comment_id, platform) where is_creator
          by_parent: (parent_comment_id, platform) where parent_comment_id is not null
    columns:
      - name: platform
        data_type: text
        description: The site, such as bilibili.
      - name: comment_id
        data_type: text
        description: The comment's id on its platform.
      - name: video_id
        data_type: text
        description: The video's id on its platform.
        constraints: [{type: not_null}]
      - name: parent_comment_id
        data_type: text
        description: The comment that it answers, which may not have been collected. NULL at the top.
      - name: root_comment_id
        data_type: text
        description: The top of its thread; a top comment's own id.
      - name: depth
        data_type: integer
        description: 1 at the top. The least possible if an ancestor is missing; NULL if its parents form a loop.
      - name: author_key
        data_type: text
        description: A keyed hash of the writer. It means nothing outside this home.
      - name: is_creator
        data_type: boolean
        description: The video's creator wrote it.
      - name: text
        data_type: text
        description: What the viewer wrote, with mentions and phone numbers masked.
        constraints: [{type: not_null}]
      - name: posted_at
        data_type: timestamptz
        description: When it was posted.
      - name: comment_date
        data_type: date
        description: The day it was posted or, where the source gives no time, first collected.
        constraints: [{type: not_null}]
      - name: like_count
        data_type: bigint
        description: Its likes when last read.
      - name: reply_count
        data_type: bigint
        description: Its replies, as the site counts them.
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
      - name: is_corrected
        data_type: boolean
        description: A person set the sentiment, which outranks the model.
        constraints: [{type: not_null}]
      - name: emotion
        data_type: text
        description: The main emotion, where the model can tell.
      - name: is_question
        data_type: boolean
        description: It asks something.
      - name: is_spam
        data_type: boolean
        description: It is an advert or junk.
      - name: is_abusive
        data_type: boolean
        description: It insults someone.
      - name: words
        data_type: text[]
        description: Its words, in lower case and simplified characters, the words within them, and its emotes. Indexed for `@>` and `&&`.
      - name: keywords
        data_type: text[]
        description: Its words that are worth counting.
      - name: emotes
        data_type: text[]
        description: Its emotes and emoji.
      - name: aspects
        data_type: text[]
        description: The aspects whose words it uses.
