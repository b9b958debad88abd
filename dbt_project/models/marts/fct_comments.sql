select
    platform,
    comment_id,
    comments.video_id,
    comments.parent_comment_id,
    comments.author_key,
    comments.is_creator,
    comments.text,
    comments.posted_at,
    comments.like_count,
    comments.reply_count,
    scores.emotion,
    scores.is_question,
    scores.is_spam,
    scores.is_abusive,
    scores.model_version,
    case
        when comments.parent_comment_id is null then comment_id else places.root_comment_id
    end as root_comment_id,
    case when comments.parent_comment_id is null then 1 else places.depth end as depth,
    coalesce({{ local_date('comments.posted_at') }}, comments.first_collected_date) as comment_date,
    coalesce(corrections.sentiment, scores.sentiment) as sentiment,
    case corrections.sentiment
        when 'positive' then 1
        when 'neutral' then 0
        when 'negative' then -1
        else scores.sentiment_score
    end as sentiment_score,
    corrections.sentiment is not null as is_corrected,
    {% for list in ['words', 'keywords', 'emotes', 'aspects'] %}
        coalesce(string_to_array(wordings.{{ list }}, e'\t'), '{}') as {{ list }}
        {{- "," if not loop.last }}
    {% endfor %}
from {{ ref('stg_comments') }} as comments
left join {{ ref('int_reply_places') }} as places using (platform, comment_id)
inner join {{ source('raw', 'wordings') }} as wordings using (text_hash)
left join {{ source('raw', 'comment_models') }} as routes using (platform, comment_id)
left join {{ source('raw', 'scores') }} as scores
    on comments.text_hash = scores.text_hash
        and scores.model_version = coalesce(routes.model_version, {{ champion_version() }})
left join {{ source('app', 'corrections') }} as corrections using (platform, comment_id)
-- Stored in this order, a video's day is a few pages, and its index fills from one end.
order by comments.video_id, comment_date
