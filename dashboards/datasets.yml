# What the charts read. Datasets that share a column's name answer to the same filter or click.
# A metric is its SQL and its d3 number format.

videos:
  sql: |
    select
        names.video, names.creator, summary.*,
        to_char(published_at, 'ID Dy') as weekday,
        to_char(published_at, 'HH24') as hour
    from video_summary as summary
    inner join video_names as names using (platform, video_id)
  metrics:
    Views: [sum(view_count), ",d"]
    Latest gain: [sum(view_gain), "+,d"]
    Gain to sort by: ["coalesce(sum(view_gain), 0)", ",d"]
    Median views: ["percentile_cont(0.5) within group (order by view_count)", .3~s]
    Like rate: ["ratio(sum(like_count), sum(view_count) filter (where like_count >= 0))", .1%]
    Comments: [sum(collected_count), ",d"]
    Net sentiment: &net ["net_sentiment(sum(positive_count), sum(negative_count))", +.2f]
    Fetched: [sum(fetched_count), ",d"]
    Advertised: [sum(advertised_count), ",d"]
    Coverage: ["ratio(sum(fetched_count) filter (where advertised_count >= 0), sum(advertised_count))", .0%]
    Hours since the last crawl: ["date_part('epoch', now() - max(crawled_at)) / 3600", ",.0f"]

weeks:
  sql: |
    select names.video, names.creator, weeks.*
    from video_weeks as weeks
    inner join video_names as names using (platform, video_id)
  metrics: &weekly
    Views gained: [sum(week_view_gain), ",d"]
    Gain to sort by: ["coalesce(sum(week_view_gain), 0)", ",d"]
    Change: ["ratio(sum(week_view_gain) - sum(prior_view_gain), abs(sum(prior_view_gain)))", +.0%]
    Opinions: [sum(week_positive_count + week_negative_count), ",d"]
    Net sentiment: ["net_sentiment(sum(week_positive_count), sum(week_negative_count))", +.2f]
    Week before: ["net_sentiment(sum(prior_positive_count), sum(prior_negative_count))", +.2f]

tags:
  sql: select tag, rise from tag_trends where rise is not null
  metrics:
    Rise in views: [sum(rise), ",d"]

gains:
  sql: |
    select
        video, creator, snapshot_date as day, view_gain,
        case
            when has_fallen then 'a counter fell'
            when gain_day_count > 1 then 'spans missed nights'
            else 'one day'
        end as reading
    from fct_video_daily
    inner join video_names using (platform, video_id)
    where view_gain is not null and {{ in_period('snapshot_date', 'fct_video_daily') }}
  metrics:
    Views gained: [sum(view_gain), ",d"]

growth:
  sql: |
    select video, creator, growth.*
    from video_growth as growth
    inner join video_names using (platform, video_id)
  metrics:
    This video: [max(view_count), ",d"]
    Usual: [max(usual_view_count), ",d"]
    Lower quartile: [max(usual_view_count_low), ",d"]
    Upper quartile: [max(usual_view_count_high), ",d"]

sentiment:
  sql: |
    select video, creator, comment_date as day, classes.*
    from fct_video_sentiment_daily
    inner join video_names using (platform, video_id)
    cross join lateral (
        values ('positive', positive_count), ('neutral', neutral_count), ('negative', negative_count)
    ) as classes (sentiment, comment_count)
    where {{ in_period('comment_date', 'fct_video_sentiment_daily') }}
  metrics:
    Comments: [sum(comment_count), ",d"]

net_sentiment:
  sql: |
    select video, creator, comment_date as day, days.*
    from fct_video_sentiment_daily as days
    inner join video_names using (platform, video_id)
    where {{ in_period('comment_date', 'fct_video_sentiment_daily') }}
  metrics:
    Net sentiment: *net
    95% low: ["net_sentiment_low(sum(positive_count), sum(negative_count))", +.2f]
    95% high: ["net_sentiment_high(sum(positive_count), sum(negative_count))", +.2f]
    Weighted by likes: ["net_sentiment(sum(positive_weight), sum(negative_weight))", +.2f]

aspects:
  sql: |
    select video, creator, comment_date as day, days.*
    from fct_video_aspect_daily as days
    inner join video_names using (platform, video_id)
    where {{ in_period('comment_date', 'fct_video_sentiment_daily') }}
  metrics:
    positive: [sum(positive_count), ",d"]
    neutral: [sum(comment_count - positive_count - negative_count), ",d"]
    negative: [sum(negative_count), ",d"]

turns:
  sql: |
    select
        video, creator, comment_date as day, rated_count as comments,
        baseline_net_sentiment as before, net_sentiment as after
    from sentiment_turns
    inner join video_names using (platform, video_id)
    where turn is not null and rated_count >= 30
        and {{ in_period('comment_date', 'fct_video_sentiment_daily') }}

terms:
  sql: select term as word, * from rising_terms
  metrics:
    This week: [sum(week_count), ",d"]
    Week before: [sum(prior_count), ",d"]
    Lift: [max(lift), ",.1f"]
    Net sentiment: [max(net_sentiment), +.2f]

keywords:
  sql: |
    select video, creator, keyword as word, comment_count
    from video_keywords
    inner join video_names using (platform, video_id)
  metrics:
    Comments: [sum(comment_count), ",d"]

danmaku:
  sql: |
    select video, creator, second, mood, danmaku_count
    from video_names as names
    cross join lateral (
        with timeline as (
            select * from fct_danmaku_timeline
            where (video_id, platform, part) = (names.video_id, names.platform, 1)
                and offset_seconds < 4 * 3600
        )
        select offset_seconds / 10 * 10, classes.*
        from timeline
        cross join lateral (
            values ('positive', positive_count), ('neutral', neutral_count), ('negative', negative_count)
        ) as classes
        union all
        -- The axis shows only the steps that have a row.
        select generate_series(0, max(offset_seconds), 10), 'neutral', 0 from timeline
    ) as steps (second, mood, danmaku_count)
  metrics:
    Danmaku: [sum(danmaku_count), ",d"]

titles:
  sql: |
    select video, creator, title, first_seen_at::date as first_seen
    from fct_video_titles
    inner join video_names using (platform, video_id)

unanswered:
  sql: |
    select video, creator, comment_date as day, text as remark, like_count as likes,
        -like_count as fewest_likes
    from unanswered_comments
    inner join video_names using (platform, video_id)
    where {{ in_period('comment_date', 'fct_video_sentiment_daily') }}

arguments:
  sql: |
    select
        video, creator, comment_date as day, threads.root_comment_id as thread, text as opening,
        threads.reply_count as replies, hostile_count as hostile
    from fct_threads as threads
    inner join video_names using (platform, video_id)
    inner join fct_comments as top
        on top.comment_id = threads.root_comment_id and top.platform = threads.platform
    where is_argument and {{ in_period('comment_date', 'fct_video_sentiment_daily') }}

floods:
  sql: |
    select video, creator, comment_date as day, text as copied_text, copy_count as copies
    from fct_floods
    inner join video_names using (platform, video_id)
    where {{ in_period('comment_date', 'fct_video_sentiment_daily') }}

comments:
  sql: |
    {%- set threads = filter_values('thread') %}
    select
        video, creator, comment_date as day, text as comment, sentiment, like_count as likes,
        -like_count as fewest_likes, root_comment_id as thread,
        coalesce((
            select left(parent.text, 30) from fct_comments as parent
            where parent.comment_id = written.parent_comment_id and parent.platform = written.platform
        ), '') as in_reply_to
    from video_names
    inner join {{ rows_of_videos('fct_comments') }} as written using (platform, video_id)
    where is_spam is not true
        {{ holding('words', 'word') }}
        {{ holding('aspects', 'aspect') }}
    {%- if threads %}
        and video_id in (
            select video_id from fct_threads where root_comment_id in {{ threads | where_in }}
        )
    {%- else %}
        and {{ in_period('comment_date', 'fct_video_sentiment_daily') }}
    {%- endif %}

crawls:
  sql: |
    select video, creator, snapshot_date as day, outcome
    from fct_crawl_coverage
    inner join video_names using (platform, video_id)
    where {{ in_period('snapshot_date', 'fct_crawl_coverage') }}
  metrics:
    Videos: ["count(*)", ",d"]

batches:
  sql: |
    select
        batch_id as batch, night as day, status, record_count as records,
        quarantined_count as quarantined, coalesce(held_because, '') as held_because
    from pipeline_batches
    where status = 'held' or {{ in_period('night', 'pipeline_batches') }}
  metrics:
    Loaded: [sum(records), ",d"]
    Refused: [sum(quarantined), ",d"]
    Held: ["count(*) filter (where status = 'held')", ",d"]

checks:
  sql: |
    select gate, breach as looks_for, severity, is_met
    from pipeline_checks
    where {{ in_period('checked_at::date', 'pipeline_checks') }}
  metrics:
    Failed: ["count(*) filter (where not is_met)", ",d"]
    Made: ["count(*)", ",d"]

topics:
  sql: |
    select video, creator, topic, topics.category as topic_category,
        week_view_gain, prior_view_gain, week_positive_count, week_negative_count,
        prior_positive_count, prior_negative_count
    from video_topics as topics
    inner join video_weeks using (platform, video_id)
    inner join video_names using (platform, video_id)
  metrics:
    <<: *weekly
    Videos: ["count(*)", ",d"]

topic_categories:
  sql: select category as topic_category, video_count, view_count, net_sentiment from topic_trends where is_category
  metrics:
    Videos: [sum(video_count), ",d"]
    Views: [sum(view_count), ",d"]
    Net sentiment: [max(net_sentiment), +.2f]

topic_gains:
  sql: |
    select video, creator, topic, category as topic_category, snapshot_date as day, view_gain
    from video_topics
    inner join fct_video_daily using (platform, video_id)
    inner join video_names using (platform, video_id)
    where view_gain is not null and {{ in_period('snapshot_date', 'fct_video_daily') }}
  metrics:
    Views gained: [sum(view_gain), ",d"]

topic_opinions:
  sql: |
    select video, creator, topic, category as topic_category, comment_date as day,
        positive_count, negative_count
    from video_topics
    inner join fct_video_sentiment_daily using (platform, video_id)
    inner join video_names using (platform, video_id)
    where {{ in_period('comment_date', 'fct_video_sentiment_daily') }}
  metrics:
    Net sentiment: *net
    Opinions: [sum(positive_count + negative_count), ",d"]
