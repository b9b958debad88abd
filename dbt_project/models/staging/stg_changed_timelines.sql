{{ changed_timelines(ref('stg_danmaku')) }}
