"""The gates between the stages, on Great Expectations."""
