# What the dashboards have in common. Apart from `dataset` and `column`, the keys are Superset's.

database:
  expose_in_sqllab: true
  # The analyst's role decides what a statement may change: only schema sandbox.
  allow_dml: true
  allow_csv_upload: false
  extra: {}

metadata:
  cross_filters_enabled: true
  filter_bar_orientation: HORIZONTAL
  color_scheme: reelpulse
  label_colors:
    positive: &good "#14a38b"
    neutral: &quiet "#cbd5e1"
    negative: &bad "#e11d48"
    complete: *good
    blocked: *bad
    unparseable: *bad
    login_required: "#f59e0b"
    one day: &main "#2563eb"
    spans missed nights: &caution "#f59e0b"
    a counter fell: *bad
    This video: *main
    Usual: "#475569"
    Lower quartile: *quiet
    Upper quartile: *quiet
    Net sentiment: *main
    Weighted by likes: *caution
    95% low: *quiet
    95% high: *quiet
    Loaded: *main
    Refused: *bad
    Rise in views: *main

filters:
  creator:
    name: Creator
    filterType: filter_select
    dataset: videos
    column: creator
    controlValues: &any {multiSelect: true, searchAllOptions: true}
  video: &video
    name: Video
    filterType: filter_select
    dataset: videos
    column: video
    cascadeParentIds: [NATIVE_FILTER-creator]
    controlValues: *any
  one_video:
    <<: *video
    sortMetric: Gain to sort by
    requiredFirst: true
    controlValues:
      multiSelect: false
      searchAllOptions: true
      defaultToFirstItem: true
      enableEmptyFilter: true
      sortAscending: false
  date:
    name: Date
    description: With no range, all of a chosen video, or else the newest four weeks of data.
    filterType: filter_time
  aspect:
    name: Aspect
    filterType: filter_select
    dataset: aspects
    column: aspect
  word:
    name: Word
    description: Searches the comments. Pick a word, or type any other.
    filterType: filter_select
    dataset: terms
    column: word
    sortMetric: This week
    controlValues: {multiSelect: true, creatable: true, sortAscending: false}

# A chart names its kind, and adds its own params.
kinds:
  tile:
    params: {viz_type: big_number_total, header_font_size: 0.6, subtitle_font_size: 0.2}
  daily_bars:
    params: &daily
      viz_type: echarts_timeseries_bar
      x_axis: day
      x_axis_time_format: "%b %d"
      tooltipTimeFormat: "%Y-%m-%d"
      y_axis_format: SMART_NUMBER
      stack: Stack
      show_legend: true
      rich_tooltip: true
      row_limit: 10000
  lines:
    params: {<<: *daily, viz_type: echarts_timeseries_line, stack: null}
  sentiment_bars:
    dataset: sentiment
    params: {<<: *daily, metrics: [Comments], groupby: [sentiment], sort_series_type: name, sort_series_ascending: true}
  aspect_bars:
    dataset: aspects
    params:
      <<: *daily
      x_axis: aspect
      orientation: horizontal
      metrics: [negative, neutral, positive]
      sort_series_type: name
      sort_series_ascending: true
      x_axis_sort: sum
      x_axis_sort_asc: true
  cloud:
    params: {viz_type: word_cloud, series: word, sort_by_metric: true, rotation: flat, size_from: 11, size_to: 30, row_limit: 40}
  totals:
    params: &table
      viz_type: table
      query_mode: aggregate
      # A comment or a title must stay text.
      allow_render_html: false
      table_timestamp_format: "%Y-%m-%d"
      show_cell_bars: false
      order_desc: true
      row_limit: 100
      page_length: 0
  list:
    params: {<<: *table, query_mode: raw}
  comments:
    dataset: comments
    params:
      <<: *table
      query_mode: raw
      all_columns: [comment, sentiment, likes, day, video, in_reply_to]
      order_by_cols: ['["fewest_likes", true]']
  other:
    params: {}
