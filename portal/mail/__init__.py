"""Mail is written into the outbox table, and sent from there."""
