title: Audience voice
filters: [creator, video, date, word, aspect]
rows:
  - height: 42
    charts:
      - title: Net sentiment by day
        width: 7
        kind: lines
        dataset: net_sentiment
        params: {metrics: [Net sentiment, Weighted by likes, 95% low, 95% high], y_axis_format: +.2f}
      - {title: What comments are about, width: 5, kind: aspect_bars}
  - height: 52
    charts:
      - title: The most liked comments behind what you click or search
        width: 12
        kind: comments
  - height: 42
    charts:
      - {title: "This week's words, on all videos", width: 6, kind: cloud, dataset: terms, params: {metric: This week}}
      - title: Rising words and emotes, on all videos
        width: 6
        kind: totals
        dataset: terms
        params:
          groupby: [word]
          metrics: [This week, Week before, Lift, Net sentiment]
          timeseries_limit_metric: {expressionType: SQL, label: rise, sqlExpression: "max(coalesce(lift, week_count))"}
  - height: 40
    charts:
      - title: Days of 30 comments or more when net sentiment turned
        width: 6
        kind: list
        dataset: turns
        params:
          all_columns: [day, video, before, after, comments]
          order_by_cols: ['["day", false]']
          column_config: {before: {d3NumberFormat: +.2f}, after: {d3NumberFormat: +.2f}}
      - title: Unanswered questions and complaints
        width: 6
        kind: list
        dataset: unanswered
        params: {all_columns: [remark, likes, video], order_by_cols: ['["fewest_likes", true]']}
  - height: 36
    charts:
      - title: Threads that became arguments
        width: 6
        kind: list
        dataset: arguments
        params: {all_columns: [thread, opening, replies, hostile], order_by_cols: ['["hostile", false]']}
      - title: Copy-paste floods
        width: 6
        kind: list
        dataset: floods
        params: {all_columns: [copied_text, copies, day, video], order_by_cols: ['["copies", false]']}
