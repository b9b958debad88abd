"""Adapts sentiment to a domain that has no labels."""
