unit_tests:
  - name: gains_show_missed_nights_and_falling_counters
    model: fct_video_daily
    given:
      - input: source('raw', 'batches')
        rows: [{batch_id: 1, status: landed}, {batch_id: 2, status: held}]
      - input: ref('stg_changed_videos')
        rows: [{platform: b, video_id: v}]
      - input: source('raw', 'counters')
        format: csv
        rows: |
          batch_id,platform,video_id,snapshot_date,view_count,like_count
          1,b,v,2025-03-01,100,10
          1,b,v,2025-03-02,250,8
          2,b,v,2025-03-03,1,1
          1,b,v,2025-03-05,400,
    expect:
      format: csv
      rows: |
        snapshot_date,view_gain,like_gain,gain_day_count,has_fallen
        2025-03-01,,,,false
        2025-03-02,150,-2,1,true
        2025-03-05,150,,3,false

  - name: the_usual_is_the_creators_earlier_videos_at_the_same_age
    model: video_growth
    given:
      - input: ref('dim_videos')
        format: csv
        rows: |
          platform,video_id,creator_id,published_at,published_date
          b,first,c,2025-03-01,2025-03-01
          b,second,c,2025-03-02,2025-03-02
          b,third,c,2025-03-03,2025-03-03
          b,rival,r,2025-03-03,2025-03-03
          b,hit,c,2025-03-04,2025-03-04
      - input: ref('fct_video_daily')
        format: csv
        rows: |
          platform,video_id,snapshot_date,view_count,view_gain,gain_day_count
          b,first,2025-03-03,1000,100,1
          b,second,2025-03-04,2000,400,2
          b,third,2025-03-05,9000,900,1
          b,rival,2025-03-05,70000,7000,1
          b,hit,2025-03-04,150,,
          b,hit,2025-03-05,3400,3250,1
          b,hit,2025-03-06,4000,600,1
    expect:
      format: csv
      rows: |
        video_id,age_days,daily_view_gain,usual_video_count,usual_view_count,usual_view_count_low,usual_daily_view_gain,is_breakout,recent_daily_view_gain
        first,2,100,0,,,,false,
        second,2,200,1,1000,1000,100,false,
        third,2,900,2,1500,1250,150,false,
        rival,2,7000,0,,,,false,
        hit,0,150,0,,,,false,
        hit,1,3250,0,,,,false,
        hit,2,600,3,2000,1500,200,true,3250

  - name: a_gain_is_shared_between_the_weeks_that_it_spans
    model: video_weeks
    given:
      - input: ref('dim_videos')
        format: csv
        rows: |
          platform,video_id,published_date
          b,gappy,2025-01-01
          b,new,2025-03-19
          b,just_followed,2025-01-01
      - input: ref('fct_video_daily')
        format: csv
        rows: |
          platform,video_id,snapshot_date,view_count,view_gain,gain_day_count
          b,gappy,2025-03-08,1000,50,5
          b,gappy,2025-03-18,2000,1000,10
          b,new,2025-03-20,300,,
          b,just_followed,2025-03-20,9000,,
      - input: ref('fct_video_sentiment_daily')
        format: csv
        rows: |
          platform,video_id,comment_date,positive_count
          b,gappy,2025-03-06,1000
          b,gappy,2025-03-07,100
          b,gappy,2025-03-13,10
          b,gappy,2025-03-14,2
          b,gappy,2025-03-20,1
    expect:
      format: csv
      rows: |
        video_id,week_view_gain,prior_view_gain,week_positive_count,prior_positive_count
        gappy,500,520,3,110
        new,300,,0,0
        just_followed,,,0,0
