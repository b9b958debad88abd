"""Makes the shipped models from public data: `python -m ml.topics.recipe DATA`."""
