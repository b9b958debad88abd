-- `app` holds what people enter. Nothing can derive it again.

create table app.watchlist (
    url text primary key,
    site text not null,
    platform text not null,
    kind text not null,
    target_id text,
    is_own boolean not null,
    is_authorised boolean not null default false,
    added_at timestamptz not null default now()
);

create table app.video_labels (
    platform text,
    video_id text,
    work_id text,
    is_sponsored boolean,
    primary key (platform, video_id)
);

create table app.corrections (
    platform text,
    comment_id text,
    sentiment text not null check (sentiment in ('positive', 'neutral', 'negative')),
    corrected_at timestamptz not null default now(),
    primary key (platform, comment_id)
);

create table app.batch_releases (
    batch_id integer primary key,
    released_at timestamptz not null default now()
);

-- `raw` holds what was parsed from the landing zone, and the nightly run's bookkeeping.

create schema raw;

create table raw.batches (
    batch_id integer primary key,
    opened_at timestamptz not null,
    night date,
    status text not null default 'landed'
    check (status in ('landed', 'held', 'published', 'undone')),
    -- NULL until the batch's pages are parsed into the tables below.
    record_count bigint,
    quarantined_count bigint,
    held_at timestamptz,
    held_by_gate text,
    held_because text,
    first_published_at timestamptz,
    -- The counts when it was last published, which a replay must match. NULL until then.
    published_record_count bigint,
    published_quarantined_count bigint
);

-- Tonight's batches that readers have never seen, and that nobody has vouched for.
create view raw.batches_on_trial as
select batch.batch_id, batch.night
from raw.batches as batch
left join app.batch_releases as released using (batch_id)
where batch.status = 'landed'
    and batch.published_record_count is null
    and released.batch_id is null;

create table raw.videos (
    batch_id integer not null,
    position bigint not null,
    platform text not null,
    video_id text not null,
    observed_at timestamptz not null,
    creator_id text,
    creator_name text,
    title text,
    description text,
    duration_seconds bigint,
    director text,
    cast_names text[],
    category text,
    tags text[],
    poster_url text,
    published_at timestamptz,
    url text,
    part_ids text[]
);
create index on raw.videos (batch_id);
create index on raw.videos (video_id, platform);

create table raw.counters (
    batch_id integer not null,
    position bigint not null,
    platform text not null,
    video_id text not null,
    observed_at timestamptz not null,
    snapshot_date date,
    view_count bigint,
    like_count bigint,
    dislike_count bigint,
    comment_count bigint,
    danmaku_count bigint,
    favourite_count bigint,
    coin_count bigint,
    share_count bigint,
    score double precision
);
create index on raw.counters (batch_id);
create index on raw.counters (video_id, platform);

create table raw.comments (
    batch_id integer not null,
    position bigint not null,
    platform text not null,
    video_id text not null,
    observed_at timestamptz not null,
    comment_id text not null,
    text text not null,
    parent_comment_id text,
    root_comment_id text,
    author_key text,
    is_creator boolean,
    posted_at timestamptz,
    like_count bigint,
    reply_count bigint
);
create index on raw.comments (batch_id);
create index on raw.comments (comment_id, platform);

create table raw.danmaku (
    batch_id integer not null,
    position bigint not null,
    platform text not null,
    video_id text not null,
    observed_at timestamptz not null,
    danmaku_id text not null,
    text text not null,
    part bigint,
    part_id text,
    offset_ms bigint,
    sent_at timestamptz,
    author_key text,
    mode bigint,
    weight bigint
);
create index on raw.danmaku (batch_id);
create index on raw.danmaku (danmaku_id, platform);

create table raw.coverage (
    batch_id integer not null,
    position bigint not null,
    platform text not null,
    video_id text not null,
    observed_at timestamptz not null,
    run_id text not null,
    outcome text not null,
    fetched_count bigint,
    advertised_count bigint,
    detail text
);
create index on raw.coverage (batch_id);
create index on raw.coverage (video_id, platform);

create table raw.quarantine (
    batch_id integer not null,
    position bigint not null,
    reason text not null,
    content text
);
create index on raw.quarantine (batch_id);

-- One row for each distinct text and model version.
create table raw.scores (
    text_hash uuid,
    model_version text,
    sentiment text,
    sentiment_score double precision,
    emotion text,
    is_question boolean,
    is_spam boolean,
    is_abusive boolean,
    primary key (text_hash, model_version)
);

-- One row for each distinct text of tonight's comments. Tabs part the entries of a list.
create unlogged table raw.wordings (
    text_hash uuid not null,
    words text,
    keywords text,
    emotes text,
    aspects text
);

-- One row for each danmaku of tonight's timelines.
create unlogged table raw.danmaku_noise (
    platform text not null,
    danmaku_id text not null,
    noise_probability double precision not null check (noise_probability between 0 and 1),
    noise_reason text,
    model_version text not null
);

-- One row for each highlight of tonight's timelines.
create unlogged table raw.danmaku_highlights (
    platform text not null,
    video_id text not null,
    part bigint not null,
    rank bigint not null,
    start_seconds bigint not null,
    end_seconds bigint not null,
    peak_seconds bigint not null,
    danmaku_count bigint not null,
    lift double precision not null,
    typical_ids text[] not null,
    keywords text[] not null
);

-- Keys to rebuild although no new batch mentions them. A run claims those that it will publish.
create table raw.dirty (
    entity text not null check (entity in ('video', 'comment', 'danmaku')),
    platform text not null,
    entity_id text,
    is_claimed boolean not null default false
);

-- The run whose work is in schema `build`. A crash of Postgres empties this along with that work.
create unlogged table raw.claim (
    run_id text not null,
    fingerprint text not null
);

create table raw.state (
    name text primary key,
    value text not null
);

create table raw.gate_results (
    run_id text not null,
    gate text not null,
    breach text not null,
    severity text not null,
    is_met boolean not null,
    batch_ids integer[] not null,
    checked_at timestamptz not null default now()
);

create table raw.run_failures (
    run_id text not null,
    task text not null,
    cause text not null,
    failed_at timestamptz not null default now()
);

-- Whoever edits `app`, by whatever means, the next run shows it.
create function app.mark_dirty() returns trigger language plpgsql security definer
set search_path = '' as $$
begin
    insert into raw.dirty (entity, platform, entity_id)
    select distinct tg_argv[0], edited ->> 'platform', edited ->> tg_argv[1]
    from unnest(array[to_jsonb(old), to_jsonb(new)]) as edited
    where edited is not null;
    return null;
end
$$;

create trigger mark_dirty after insert or update or delete on app.watchlist
for each row execute function app.mark_dirty('video', 'target_id');

create trigger mark_dirty after insert or update or delete on app.video_labels
for each row execute function app.mark_dirty('video', 'video_id');

create trigger mark_dirty after insert or update or delete on app.corrections
for each row execute function app.mark_dirty('comment', 'comment_id');

-- dbt works in `build`. Analysts read `marts` and keep their own views in `sandbox`.

create schema build;
create schema marts;
create schema sandbox;
