unit_tests:
  - name: totals_add_tonights_changes_and_leave_spam_out
    model: fct_video_sentiment
    overrides: &amending
      env_vars: {DBT_IS_REBUILD: "false"}
    given:
      - input: ref('int_comment_changes')
        format: csv
        rows: |
          sign,platform,video_id,sentiment,like_count,is_spam
          1,b,v,positive,8,false
          1,b,v,negative,,
          -1,b,v,neutral,,false
          1,b,v,positive,50,true
          -1,b,emptied,neutral,0,false
      - input: source('marts', 'fct_video_sentiment')
        format: csv
        rows: |
          platform,video_id,comment_count,spam_count,positive_count,neutral_count,negative_count,positive_weight,negative_weight,squared_weight
          b,v,3,0,2,1,0,6,0,20
          b,emptied,1,0,0,1,0,0,0,0
          b,untouched,1,0,0,1,0,0,0,0
    expect:
      format: csv
      rows: |
        video_id,comment_count,spam_count,positive_count,neutral_count,negative_count,net_sentiment,positive_weight,negative_weight,squared_weight
        v,5,1,3,0,1,0.5,15,1,102

  - name: an_argument_needs_rejoinders_and_hostility
    model: fct_threads
    overrides: *amending
    given:
      - input: ref('int_comment_changes')
        format: csv
        rows: |
          sign,platform,video_id,root_comment_id,depth,sentiment,is_abusive
          1,b,v,quarrel,3,neutral,true
          1,b,v,pile_on,2,negative,false
          1,b,v,chat,3,positive,
          1,b,v,alone,1,negative,false
      - input: source('marts', 'fct_threads')
        format: csv
        rows: |
          platform,video_id,root_comment_id,reply_count,rejoinder_count,hostile_count
          b,v,quarrel,5,1,1
          b,v,pile_on,5,0,5
          b,v,chat,5,4,1
    expect:
      format: csv
      rows: |
        root_comment_id,reply_count,rejoinder_count,hostile_count,is_argument
        quarrel,6,2,2,true
        pile_on,6,0,6,false
        chat,6,5,1,false

  - name: a_turn_and_a_surge_must_be_beyond_chance
    model: sentiment_turns
    given:
      - input: ref('fct_video_sentiment_daily')
        format: csv
        rows: |
          platform,video_id,comment_date,positive_count,neutral_count,negative_count,net_sentiment_low,net_sentiment_high
          b,turned,2025-02-28,0,0,9,-1,-0.40
          b,turned,2025-03-01,90,0,10,0.65,0.89
          b,turned,2025-03-08,20,0,20,-0.30,0.30
          b,wobbled,2025-03-01,24,0,6,0.25,0.81
          b,wobbled,2025-03-02,18,2,12,-0.15,0.51
    expect:
      format: csv
      rows: |
        video_id,comment_date,baseline_rated_count,negative_share,turn,is_negative_surge
        turned,2025-03-01,9,0.1,up,false
        turned,2025-03-08,100,0.5,down,true
        wobbled,2025-03-01,0,0.2,,false
        wobbled,2025-03-02,30,0.375,,false
