-- One row for the night. A class mix is measured only where 200 distinct texts or more show it.
with tonight as (
    select
        text_hash,
        scores.model_version,
        scores.sentiment,
        scores.sentiment_score
    from build.stg_texts
    left join (
        select cached.* from raw.scores as cached
        inner join raw.state on state.name = 'model_version' and cached.model_version = state.value
    ) as scores using (text_hash)
),

doubted as (
    select md5(comments.text)::uuid as text_hash
    from raw.comments
    where comments.batch_id = any(array(select batch_id from raw.batches_on_trial))
    union all
    select md5(danmaku.text)::uuid
    from raw.danmaku
    where danmaku.batch_id = any(array(select batch_id from raw.batches_on_trial))
),

mix as (
    select
        avg((sentiment = 'positive')::integer) as positive,
        avg((sentiment = 'neutral')::integer) as neutral,
        avg((sentiment = 'negative')::integer) as negative
    from tonight
    where exists (select from doubted where doubted.text_hash = tonight.text_hash)
    having count(sentiment) >= 200
),

usual_mix as (
    select
        sum(positive_count) / sum(positive_count + neutral_count + negative_count) as positive,
        sum(neutral_count) / sum(positive_count + neutral_count + negative_count) as neutral,
        sum(negative_count) / sum(positive_count + neutral_count + negative_count) as negative
    from marts.fct_video_sentiment_daily
    where comment_date > (
        select max(days.comment_date) - 30 from marts.fct_video_sentiment_daily as days
    )
    having sum(positive_count + neutral_count + negative_count) >= 200
),

-- The same comments, by each new model and as published. Only the model can explain a difference.
rescored as (
    select
        greatest(
            abs(avg(
                (scores.sentiment = 'positive')::integer
                - (published.sentiment = 'positive')::integer
            )),
            abs(avg(
                (scores.sentiment = 'neutral')::integer
                - (published.sentiment = 'neutral')::integer
            )),
            abs(avg(
                (scores.sentiment = 'negative')::integer
                - (published.sentiment = 'negative')::integer
            ))
        ) as shift
    from build.stg_comments as staged
    inner join marts.fct_comments as published using (platform, comment_id)
    inner join tonight on staged.text_hash = tonight.text_hash
    left join raw.comment_models as routes using (platform, comment_id)
    inner join raw.scores
        on tonight.text_hash = scores.text_hash
            and scores.model_version = coalesce(routes.model_version, tonight.model_version)
    where scores.model_version != published.model_version
        and not published.is_corrected
        and scores.model_version not in (
            select accepted.model_version from app.accepted_models as accepted
        )
        and not exists (select from raw.state where state.name = 'wholly_scored_by')
    group by scores.model_version
    having count(distinct scores.text_hash) >= 200
)

select
    count(*) filter (where model_version is null) as unscored_count,
    count(*) filter (
        where sentiment not in ('positive', 'neutral', 'negative')
            or sentiment_score not between -1 and 1
            or (sentiment is null) != (sentiment_score is null)
    ) as invalid_count,
    (
        select greatest(mix.positive, mix.neutral, mix.negative)::double precision from mix
    ) as largest_class_share,
    (select max(rescored.shift)::double precision from rescored) as shift_by_new_model,
    (
        select
            greatest(
                abs(mix.positive - usual_mix.positive),
                abs(mix.neutral - usual_mix.neutral),
                abs(mix.negative - usual_mix.negative)
            )::double precision
        from mix cross join usual_mix
    ) as shift_from_usual
from tonight
