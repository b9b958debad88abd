"""The exchange's pages, and its video."""
