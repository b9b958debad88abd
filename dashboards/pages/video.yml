title: Video
filters: [creator, one_video, date]
rows:
  - height: 17
    charts:
      - {title: Views, width: 3, kind: tile, dataset: videos, params: {metric: Views, y_axis_format: ",d", subtitle: at the latest reading}}
      - {title: Like rate, width: 3, kind: tile, dataset: videos, params: {metric: Like rate, y_axis_format: .1%, subtitle: likes for each view}}
      - {title: Comments collected, width: 3, kind: tile, dataset: videos, params: {metric: Comments, y_axis_format: ",d", subtitle: in all}}
      - {title: Net sentiment, width: 3, kind: tile, dataset: videos, params: {metric: Net sentiment, y_axis_format: +.2f, subtitle: "of those, from -1 to +1"}}
  - height: 42
    charts:
      - title: Views by age in days, against the creator's usual
        width: 6
        kind: lines
        dataset: growth
        params: {x_axis: age_days, metrics: [This video, Usual, Lower quartile, Upper quartile]}
      - title: Views gained by day
        width: 6
        kind: daily_bars
        dataset: gains
        params: {metrics: [Views gained], groupby: [reading]}
  - height: 42
    charts:
      - {title: Comments by day, width: 4, kind: sentiment_bars}
      - {title: What they are about, width: 4, kind: aspect_bars}
      - {title: Keywords, width: 4, kind: cloud, dataset: keywords, params: {metric: Comments}}
  - height: 36
    charts:
      - title: Danmaku by second of the first part
        width: 8
        kind: daily_bars
        dataset: danmaku
        params: {x_axis: second, metrics: [Danmaku], groupby: [mood], sort_series_type: name, sort_series_ascending: true}
      - title: Its titles
        width: 4
        kind: list
        dataset: titles
        params: {all_columns: [title, first_seen], order_by_cols: ['["first_seen", false]']}
  - height: 56
    charts:
      - title: The most liked comments behind what you click
        width: 12
        kind: comments
        params: {all_columns: [comment, sentiment, likes, day, in_reply_to]}
