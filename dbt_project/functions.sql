-- Functions of schema `marts`, for the models and for analysts. Postgres inlines them.

create or replace function marts.net_sentiment(positive double precision, negative double precision)
returns double precision language sql immutable parallel safe
return (positive - negative) / nullif(positive + negative, 0);

-- The 95% Wilson interval of the positive share, on the net scale. 3.841459 is z squared.
create or replace function marts.net_sentiment_low(
    positive double precision, negative double precision
)
returns double precision language sql immutable parallel safe
return greatest(
    positive - negative
    - sqrt(3.841459 * (4 * positive * negative / nullif(positive + negative, 0) + 3.841459)),
    -(nullif(positive + negative, 0) + 3.841459)
) / (positive + negative + 3.841459);

create or replace function marts.net_sentiment_high(
    positive double precision, negative double precision
)
returns double precision language sql immutable parallel safe
return -marts.net_sentiment_low(negative, positive);

create or replace function marts.ratio(part double precision, whole double precision)
returns double precision language sql immutable parallel safe
return part / nullif(whole, 0);
