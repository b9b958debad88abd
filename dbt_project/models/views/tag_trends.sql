select
    videos.platform,
    tagged.tag,
    count(*) as video_count,
    sum(videos.week_view_gain)::bigint as week_view_gain,
    sum(videos.prior_view_gain)::bigint as prior_view_gain,
    (sum(videos.week_view_gain) - coalesce(sum(videos.prior_view_gain), 0))::bigint as rise
from {{ ref('video_weeks') }} as videos
cross join lateral (select distinct unnest(videos.tags) as tag) as tagged
group by videos.platform, tagged.tag
