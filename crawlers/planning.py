"""Starts a night's crawl from the watchlist."""

from collections.abc import Sequence
from datetime import timedelta

import msgspec

from crawlers.frontier import Frontier, Lead
from crawlers.memory import Store, histories, prepare_memory
from crawlers.night import Night
from crawlers.sites.contract import Link
from storage.landing import LandingZone
from storage.settings import Settings
from storage.watchlist import Source

# How long a video is followed after a listing or a related video led to it.
FOLLOW_DAYS = 30


def plan_shards(settings: Settings, sources: Sequence[Source], night: Night) -> list[int]:
    """Seed the run's frontier, and name the shards that will share it: none if nothing is due."""
    with LandingZone(settings) as landing:
        store = landing.database
        prepare_memory(store)
        frontier = Frontier(store, settings, night)
        frontier.seed({source: _known_leads(store, source, night) for source in sources})
        count = frontier.open_count()
    has_pages_of_videos = any(source.kind != "video" for source in sources)
    shards = settings.crawl_shards
    return list(range(shards if count and has_pages_of_videos else min(count, shards)))


def related_lead(source: Source, link: Link, *, leads_on: bool) -> Lead:
    """A creator's permission does not cover the videos that a site shows beside theirs."""
    is_authorised = source.is_authorised and source.kind == "listing"
    stranger = msgspec.structs.replace(source, is_own=False, is_authorised=is_authorised)
    return Lead(source=stranger, link=link, is_related=True, leads_on=leads_on)


def _known_leads(store: Store, source: Source, night: Night) -> list[Lead]:
    """A watched video, or the videos that a source led to before and may no longer list."""
    if source.kind == "video":
        return [Lead(source=source, link=Link(source.target_id or source.url, source.url))]
    leads = []
    query = {"source_url": source.url, "due_on": {"$not": {"$gt": night.day.isoformat()}}}
    for history in histories(store, query).values():
        link = Link(history.key.partition("/")[2], history.url)
        is_recent = night.day - history.found_on <= timedelta(days=FOLLOW_DAYS)
        if history.is_related and is_recent:
            leads.append(related_lead(source, link, leads_on=False))
        elif not history.is_related and (is_recent or source.kind == "creator"):
            leads.append(Lead(source=source, link=link))
    return leads
