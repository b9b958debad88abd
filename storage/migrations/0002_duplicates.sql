-- A clip or a poster that a crawl or an import brought, or the reason why it could not.
create table raw.media (
    batch_id integer not null,
    position bigint not null,
    platform text not null,
    video_id text not null,
    observed_at timestamptz not null,
    kind text not null check (kind in ('clip', 'poster')),
    digest text,
    byte_count bigint,
    problem text,
    detail text
);
create index on raw.media (batch_id);
create index on raw.media (video_id, platform);

-- A failed attempt never displaces a file. A rebuild sets published batches back to landed.
create view raw.current_media as
select distinct on (media.platform, media.video_id, media.kind)
    media.platform, media.video_id, media.kind, media.digest, media.byte_count,
    media.problem, media.detail, media.observed_at
from raw.media
inner join raw.batches as batch using (batch_id)
where batch.status in ('published', 'landed') and batch.published_record_count is not null
order by media.platform asc, media.video_id asc, media.kind asc, media.digest is null asc,
    media.observed_at desc, media.batch_id desc, media.position desc;

-- One row for each clip that the `duplicates` DAG has begun to read.
create table raw.fingerprints (
    digest text primary key,
    version text not null,
    attempt_count integer not null default 1,
    stage text not null default 'begun' check (stage in ('begun', 'read', 'matched')),
    duration_seconds double precision,
    problem text,
    detail text,
    -- The codes alone, which the index needs, and the whole fingerprint. NULL if there is none.
    codes bytea,
    packed bytea
);

-- Each match, once from either side. A clip matches itself, since two videos may have one file.
create table raw.clip_matches (
    digest_a text references raw.fingerprints on delete cascade,
    digest_b text references raw.fingerprints on delete cascade,
    similarity double precision not null,
    is_mirrored boolean not null,
    spans jsonb not null,
    found_at timestamptz not null default now(),
    primary key (digest_a, digest_b)
);
create index on raw.clip_matches (digest_b);
