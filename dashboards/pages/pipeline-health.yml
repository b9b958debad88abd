title: Pipeline health
filters: [creator, video, date]
rows:
  - height: 17
    charts:
      - {title: Hours since the last crawl, width: 3, kind: tile, dataset: videos, params: {metric: Hours since the last crawl, y_axis_format: ",.0f", subtitle: "above 26, a night was missed"}}
      - {title: Coverage, width: 3, kind: tile, dataset: videos, params: {metric: Coverage, y_axis_format: .0%, subtitle: of the comments that sites advertise}}
      - {title: Held batches, width: 3, kind: tile, dataset: batches, params: {metric: Held, y_axis_format: ",d", subtitle: waiting to be released or discarded}}
      - {title: Failed checks, width: 3, kind: tile, dataset: checks, params: {metric: Failed, y_axis_format: ",d", subtitle: "in the period, warnings included"}}
  - height: 40
    charts:
      - {title: How each night's crawls ended, width: 6, kind: daily_bars, dataset: crawls, params: {metrics: [Videos], groupby: [outcome]}}
      - {title: Records by night, width: 6, kind: daily_bars, dataset: batches, params: {metrics: [Loaded, Refused]}}
  - height: 44
    charts:
      - title: Coverage by video, lowest first
        width: 12
        kind: totals
        dataset: videos
        params:
          groupby: [video, creator, outcome]
          metrics: [Coverage, Fetched, Advertised]
          timeseries_limit_metric: Coverage
          order_desc: false
          column_config: {Coverage: {showCellBars: true}}
  - height: 44
    charts:
      - title: Batches
        width: 5
        kind: list
        dataset: batches
        params: {all_columns: [batch, day, status, records, held_because], order_by_cols: ['["batch", false]']}
      - title: The gates' checks
        width: 7
        kind: totals
        dataset: checks
        params: {groupby: [gate, looks_for, severity], metrics: [Failed, Made], timeseries_limit_metric: Failed}
