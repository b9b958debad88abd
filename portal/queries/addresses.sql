select url from marts.dim_videos
where platform = %(platform)s and video_id = %(video_id)s and url is not null
union
select url from app.watchlist
where platform = %(platform)s and kind = 'video' and target_id = %(video_id)s
