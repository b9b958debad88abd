-- What a member says of a video's topic. It outranks the filter, and trains it.
create table app.topic_verdicts (
    platform text,
    video_id text,
    qid text,
    is_central boolean not null,
    decided_at timestamptz not null default now(),
    primary key (platform, video_id, qid)
);

-- The texts and the models with which each channel was linked.
create table raw.topic_channels (
    platform text,
    channel text,
    digest text not null,
    version text not null,
    primary key (platform, channel)
);

-- The topics that passed the filter, and the best few that did not.
create table raw.topic_candidates (
    platform text,
    video_id text,
    qid text,
    channel text not null,
    score real not null,
    has_passed boolean not null,
    primary key (platform, video_id, qid),
    foreign key (platform, channel) references raw.topic_channels on delete cascade
);
create index on raw.topic_candidates (platform, channel);

create table raw.topics (
    qid text primary key,
    label_en text,
    label_zh text,
    description text,
    category text not null,
    category_zh text not null,
    version text not null
);
