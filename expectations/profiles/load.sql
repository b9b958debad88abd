-- One row for each batch that is waiting. A measure that does not apply to it is NULL.
select
    batch.batch_id,
    case when doubted.batch_id is not null then batch.record_count end as record_count,
    case
        when doubted.batch_id is not null
            then batch.quarantined_count::double precision
                / nullif(batch.record_count + batch.quarantined_count, 0)
    end as quarantined_share,
    (
        select avg((written.text like '%�%' or written.text like '%锟斤拷%')::integer)
        from (
            select comments.text from raw.comments where comments.batch_id = doubted.batch_id
            union all
            select danmaku.text from raw.danmaku where danmaku.batch_id = doubted.batch_id
        ) as written
        having count(*) >= 10
    )::double precision as garbled_share,
    (
        select count(distinct coverage.video_id)
        from raw.coverage
        where coverage.batch_id = doubted.batch_id and coverage.outcome = 'unparseable'
    ) as unparseable_count,
    -- In a replay. A better parser may drop a few repeats, but it refuses nothing more.
    case
        when released.released_at > batch.held_at then null
        when batch.quarantined_count > batch.published_quarantined_count
            or batch.record_count < 0.9 * batch.published_record_count
            then greatest(batch.published_record_count - batch.record_count, 0)
    end as lost_record_count
from raw.batches as batch
left join raw.batches_on_trial as doubted using (batch_id)
left join app.batch_releases as released using (batch_id)
where batch.status = 'landed'
