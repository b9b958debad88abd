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
