"""Turns the files that users bring into landed batches."""
