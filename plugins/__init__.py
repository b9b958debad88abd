"""Glue between Airflow and the stages."""
