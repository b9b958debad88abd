"""What one DAG makes and another waits for."""

from airflow.sdk import Asset

MARTS = Asset("reelpulse_marts")
