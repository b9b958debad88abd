"""How the shipped prompts, ranges and heads are made."""
