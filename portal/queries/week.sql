select
    count(*) as video_count,
    sum(week_view_gain) as view_gain,
    sum(prior_view_gain) as prior_view_gain,
    sum(week_positive_count) as positive_count,
    sum(prior_positive_count) as prior_positive_count,
    sum(week_negative_count) as negative_count,
    sum(prior_negative_count) as prior_negative_count,
    marts.net_sentiment(sum(week_positive_count), sum(week_negative_count)) as net_sentiment,
    marts.net_sentiment(sum(prior_positive_count), sum(prior_negative_count)) as prior_net_sentiment,
    -- The first day of the week of comments, as video_weeks counts it.
    (select max(comment_date) - 6 from marts.fct_video_sentiment_daily) as first_day
from marts.video_weeks
inner join {mine} using (platform, video_id)
