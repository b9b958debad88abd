models:
  - name: pipeline_checks
    description: One row for each check that a gate has made.
    columns:
      - name: run_id
        description: Airflow's id of the run.
      - name: gate
        description: load, score or marts.
      - name: breach
        description: What is wrong if the check is not met.
      - name: severity
        description: warning or critical.
      - name: is_met
        description: The data passed.
      - name: checked_at
        description: When it was made.
