select
    batch_id,
    night,
    status,
    record_count,
    quarantined_count,
    held_because,
    first_published_at
from {{ source('raw', 'batches') }}
