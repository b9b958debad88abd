"""Finds re-uploads: learned hashes propose pairs of clips, and their pixels confirm them."""
