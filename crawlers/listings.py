"""Collects the videos that a creator's page or a listing page names."""

from crawlers.access import Access
from crawlers.coverage import CutShortError
from crawlers.sites.contract import Link
from crawlers.turn import Turn
from crawlers.visit import changed_shapes_as_outcomes
from storage.records import Outcome


async def read_listing(access: Access, turn: Turn) -> tuple[list[Link], CutShortError | None]:
    """Up to `listing_limit` videos, and what ended the reading early, if anything did."""
    limit = access.settings.listing_limit
    links: dict[str, Link] = {}
    shortfall = None
    try:
        with changed_shapes_as_outcomes(access.source.url):
            turn.require_more()
            async for page in access.reader().list_videos():
                count = len(links)
                links |= {link.video_id: link for link in page}
                if page and len(links) == count:
                    raise CutShortError(Outcome.CAPPED, "the site repeats a page of videos")
                if len(links) > limit:
                    raise CutShortError(Outcome.CAPPED, "it lists more than listing_limit")
                if not page:
                    break
                turn.require_more()
    except CutShortError as error:
        shortfall = error
    return list(links.values())[:limit], shortfall
