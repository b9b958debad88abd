-- One row for each batch that is waiting. A measure that does not apply to it is NULL.
select
    batch.batch_id,
    batch.record_count,
    batch.quarantined_count::double precision
    / nullif(batch.record_count + batch.quarantined_count, 0) as quarantined_share,
    (
        select avg((written.text like '%�%' or written.text like '%锟斤拷%')::integer)
        from (
            select comments.text from raw.comments where comments.batch_id = batch.batch_id
            union all
            select danmaku.text from raw.danmaku where danmaku.batch_id = batch.batch_id
        ) as written
        having count(*) >= 10
    )::double precision as garbled_share,
    (
        select count(distinct coverage.video_id)
        from raw.coverage
        where coverage.batch_id = batch.batch_id and coverage.outcome = 'unparseable'
    ) as unparseable_count
from raw.batches as batch
where batch.status = 'landed'
    and batch.batch_id not in (select released.batch_id from app.batch_releases as released)
