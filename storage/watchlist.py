"""What the studio follows."""

from typing import Literal

import msgspec

from storage.connections import select, transaction
from storage.settings import Settings


class Source(msgspec.Struct, kw_only=True, frozen=True):
    """A video, a creator or a listing page to crawl every night."""

    url: str
    # The adapter or recipe that reads it.
    site: str
    platform: str
    kind: Literal["video", "creator", "listing"]
    # The platform's id of the video or creator, where the address gives it.
    target_id: str | None = None
    is_own: bool = False
    # The operator has the site's or the rights holder's permission.
    is_authorised: bool = False


_COLUMNS = ", ".join(Source.__struct_fields__)


def watched_sources(settings: Settings) -> list[Source]:
    rows = select(settings, f"select {_COLUMNS} from app.watchlist order by added_at, url")
    return [Source(**row._asdict()) for row in rows]


def watch(settings: Settings, source: Source) -> None:
    """Follow a source, or change how it is followed."""
    with transaction(settings) as work:
        work.execute("delete from app.watchlist where url = %s", [source.url])
        work.execute(
            f"insert into app.watchlist ({_COLUMNS}) values %s", [msgspec.structs.astuple(source)]
        )


def unwatch(settings: Settings, url: str) -> bool:
    """Stop following a source, and say whether it was followed. What it yielded is kept."""
    with transaction(settings) as work:
        work.execute("delete from app.watchlist where url = %s", [url])
        return work.rowcount > 0
