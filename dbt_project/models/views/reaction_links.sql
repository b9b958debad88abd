select
    reaction,
    concept,
    odds_ratio
from {{ source('raw', 'visual_links') }}
