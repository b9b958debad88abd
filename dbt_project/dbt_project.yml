name: reelpulse
profile: reelpulse

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

# Every model holds only what changes tonight, in a schema that readers cannot see. All of it can
# be built again, so none of it is written to the log. docs/developing.md explains the scheme.
models:
  reelpulse:
    +materialized: table
    +unlogged: true
    +post-hook: "analyze {{ this }}"
    marts:
      +contract:
        enforced: true
    # storage/marts.py makes these permanent views. dbt documents and tests them, and builds none.
    views:
      +materialized: ephemeral
