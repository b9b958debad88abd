models:
  - name: pipeline_batches
    description: One row for each batch of the ledger, as it stands, even during a run.
    columns:
      - name: batch_id
        description: Its number in `reelpulse batches list`.
      - name: night
        description: The day that it was collected for.
      - name: status
        description: landed, held, published or undone.
      - name: record_count
        description: Its records that were loaded.
      - name: quarantined_count
        description: Its rows that were refused.
      - name: held_because
        description: Why a gate holds it.
      - name: first_published_at
        description: When readers first saw it.
