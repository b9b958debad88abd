select
    run_id,
    gate,
    breach,
    severity,
    is_met,
    checked_at
from {{ source('raw', 'gate_results') }}
