"""Starts the nightly DAG, and follows it to its end."""
