"""The sites that can be crawled."""
