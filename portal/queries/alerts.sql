select alerts.kind, alerts.day, alerts.facts::text, platform, video_id, videos.plain_title as name
from app.portal_alert as alerts
left join marts.video_names as videos using (platform, video_id)
where alerts.member_id = %(member_id)s
    and alerts.day > current_date - 30
    and (video_id = '' or (platform, video_id) in (select platform, video_id from {mine}))
order by alerts.day desc, alerts.id desc
limit 5
