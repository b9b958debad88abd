"""Mail is written into the outbox table, and sent from there."""

# A mail that the server refuses outright this often waits until the operator has it tried again.
MOST_REFUSALS = 48
