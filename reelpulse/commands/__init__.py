"""One module a command. Each imports its heavy parts when it runs, so `--help` stays instant."""
