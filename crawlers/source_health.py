"""How each creator's page or listing page was last read. Coverage speaks only of videos."""

from datetime import date

from crawlers.coverage import CutShortError
from crawlers.memory import Store
from storage.landing import LandingZone
from storage.settings import Settings
from storage.watchlist import Source, watched_sources


def note_source_health(
    store: Store, source: Source, day: date, video_count: int, shortfall: CutShortError | None
) -> None:
    summary = f"{day}: {video_count} videos"
    if shortfall:
        summary += f", then {shortfall.outcome} ({shortfall.detail})"
    health = {"summary": summary, "is_unread": bool(shortfall and not video_count)}
    store.crawl_sources.replace_one({"_id": source.url}, health, upsert=True)


def unread_sources(settings: Settings) -> list[str]:
    """A line for each watched page that gave no video when it was last tried."""
    urls = [source.url for source in watched_sources(settings)]
    with LandingZone(settings) as zone:
        pages = zone.database.crawl_sources.find({"_id": {"$in": urls}, "is_unread": True})
        return [f"{page['_id']} was not read. {page['summary']}" for page in pages]


def last_crawl_of(store: Store, source: Source) -> str | None:
    if source.kind == "video":
        video = store.crawl_videos.find_one({"_id": f"{source.platform}/{source.target_id}"})
        return f"{video['visited_on']}: {video['outcome']}" if video and video["outcome"] else None
    page = store.crawl_sources.find_one({"_id": source.url})
    return str(page["summary"]) if page else None
