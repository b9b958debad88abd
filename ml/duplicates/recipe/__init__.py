"""How the shipped hasher is made."""
