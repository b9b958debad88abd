"""The servers that Reelpulse installs and runs itself, on loopback."""
