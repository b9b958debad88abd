"""What one DAG makes and another waits for."""

from airflow.sdk import Asset

MARTS = Asset("reelpulse_marts")
# A night has ended, even one with nothing to publish: a stage may have work of its own waiting.
NIGHT = Asset("reelpulse_night")
