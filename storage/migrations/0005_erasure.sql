-- A request to erase one person. A run clears their rows, publishes, and then finishes it.
create table app.erasures (
    erasure_id integer generated always as identity primary key,
    author_keys text[] not null,
    requested_at timestamptz not null default now(),
    cleared_at timestamptz,
    finished_at timestamptz,
    comment_count bigint not null default 0,
    danmaku_count bigint not null default 0
);

-- Their comments and danmaku, so that a file which names no authors cannot bring them back.
create table app.erased_posts (
    erasure_id integer references app.erasures,
    entity text check (entity in ('comment', 'danmaku')),
    platform text,
    post_id text,
    -- The text's MD5 where the id is short enough to be a row number, and else empty.
    text_digest text,
    primary key (post_id, platform, entity, text_digest, erasure_id)
);

-- The MD5 of each text of theirs, only until the erasure is finished.
create table app.erased_texts (
    text_digest uuid primary key
);

-- Sentiment models that the operator has vouched for, whatever they do to the class mix.
create table app.accepted_models (
    model_version text primary key,
    accepted_at timestamptz not null default now()
);
