{{ config(materialized='ephemeral') }}

select *
from {{ source('raw', 'scores') }}
where model_version = (
    select state.value from {{ source('raw', 'state') }} as state
    where state.name = 'model_version'
)
