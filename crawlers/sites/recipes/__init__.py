"""Sites that a user describes in a YAML file of selectors."""
