title: Overview
filters: [creator, video, date]
rows:
  - height: 17
    charts:
      - {title: Views gained, width: 3, kind: tile, dataset: weeks, params: {metric: Views gained, y_axis_format: ",d", subtitle: in the last 7 days}}
      - {title: Opinions, width: 3, kind: tile, dataset: weeks, params: {metric: Opinions, y_axis_format: ",d", subtitle: "positive or negative, in the last 7 days"}}
      - {title: Net sentiment, width: 3, kind: tile, dataset: weeks, params: {metric: Net sentiment, y_axis_format: +.2f, subtitle: "of those, from -1 to +1"}}
      - {title: Comments collected, width: 3, kind: tile, dataset: videos, params: {metric: Comments, y_axis_format: ",d", subtitle: in all}}
  - height: 40
    charts:
      - title: Views gained by day
        width: 6
        kind: daily_bars
        dataset: gains
        params: {metrics: [Views gained], groupby: [creator], limit: 7}
      - {title: Comments by day, width: 6, kind: sentiment_bars}
  - height: 46
    charts:
      - title: Videos, by their latest gain
        width: 8
        kind: totals
        dataset: videos
        params:
          groupby: [video, creator]
          metrics: [Latest gain, Views, Like rate, Comments, Net sentiment]
          timeseries_limit_metric: Gain to sort by
          column_config: {Latest gain: {showCellBars: true}}
      - title: Net sentiment against views
        width: 4
        kind: other
        dataset: videos
        params:
          viz_type: bubble_v2
          entity: video
          series: creator
          x: Views
          "y": Net sentiment
          size: Comments
          orderby: {expressionType: SQL, label: size, sqlExpression: sum(collected_count)}
          order_desc: true
          row_limit: 100
          max_bubble_size: "10"
          opacity: 0.6
          show_legend: true
          xAxisFormat: SMART_NUMBER
          y_axis_format: +.1f
  - height: 40
    charts:
      - title: Creators, in the last 7 days
        width: 5
        kind: totals
        dataset: weeks
        params:
          groupby: [creator]
          metrics: [Views gained, Change, Net sentiment, Week before]
          timeseries_limit_metric: Gain to sort by
      - title: Rising tags, of all videos
        width: 3
        kind: totals
        dataset: tags
        params: {groupby: [tag], metrics: [Rise in views], show_cell_bars: true}
      - title: Median views by publishing hour
        width: 4
        kind: other
        dataset: videos
        params:
          viz_type: heatmap_v2
          x_axis: hour
          groupby: weekday
          metric: Median views
          sort_x_axis: alpha_asc
          sort_y_axis: alpha_desc
          normalize_across: heatmap
          linear_color_scheme: dark_blue
          y_axis_format: .3~s
          adhoc_filters: [{expressionType: SQL, clause: WHERE, sqlExpression: published_at is not null}]
  - height: 56
    charts:
      - {title: The most liked comments behind what you click, width: 12, kind: comments}
