title: Topics
filters: [creator, video, date]
rows:
  - height: 48
    charts:
      - title: Topics, in the last 7 days
        width: 8
        kind: totals
        dataset: topics
        params:
          groupby: [topic, topic_category]
          metrics: [Videos, Views gained, Change, Net sentiment, Week before]
          timeseries_limit_metric: Gain to sort by
          column_config: {Views gained: {showCellBars: true}}
      - title: Categories, of all videos
        width: 4
        kind: totals
        dataset: topic_categories
        params:
          groupby: [topic_category]
          metrics: [Videos, Views, Net sentiment]
  - height: 44
    charts:
      - title: Views gained by day, for the leading topics
        width: 6
        kind: lines
        dataset: topic_gains
        params: {metrics: [Views gained], groupby: [topic], limit: 5}
      - title: Net sentiment by day, for the most discussed topics
        width: 6
        kind: lines
        dataset: topic_opinions
        params:
          metrics: [Net sentiment]
          groupby: [topic]
          limit: 5
          timeseries_limit_metric: Opinions
          y_axis_format: +.1f
  - height: 44
    charts:
      - title: The videos behind what you click
        width: 12
        kind: totals
        dataset: topics
        params:
          groupby: [video, creator, topic]
          metrics: [Views gained, Net sentiment]
          timeseries_limit_metric: Gain to sort by
