"""How the shipped models and word lists are made from public data. Scoring imports none of it."""
