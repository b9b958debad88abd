"""The settings that steer a crawl. `Settings` inherits them."""

from pydantic import BaseModel


class CrawlSettings(BaseModel):
    """How much is collected, and how gently."""
