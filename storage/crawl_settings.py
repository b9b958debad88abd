"""The settings that steer a crawl. `Settings` inherits them."""

from pathlib import Path

from pydantic import BaseModel, Field, SecretStr

from storage.records import MediaKind


class CrawlSettings(BaseModel):
    """How much is collected, and how gently. docs/crawling.md explains each setting."""

    browser: Path | None = None
    youtube_api_key: SecretStr | None = None

    # For each host, across all workers.
    requests_per_second: float = Field(default=1, ge=0.001, le=10_000)
    request_timeout_seconds: float = Field(default=20, gt=0)
    response_megabytes: int = Field(default=32, ge=1)
    downloads: list[MediaKind] = ["poster", "clip"]

    crawl_shards: int = Field(default=2, ge=1, le=256)
    crawl_minutes: float = Field(default=180, gt=0)
    crawl_requests: int = Field(default=20_000, ge=1)

    listing_limit: int = Field(default=100, ge=1)
    discovery_depth: int = Field(default=1, ge=0)
    discovery_limit: int = Field(default=20, ge=0)

    reply_depth: int = Field(default=3, ge=1)
    reread_nights: int = Field(default=7, ge=1)
