"""YouTube and its Shorts, read through the official Data API."""
