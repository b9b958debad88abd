"""The command line, and starting the embedded services."""
