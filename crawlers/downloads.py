"""Fetches a video's poster, and its clip where the site offers one for download."""

from dataclasses import replace

import httpx

from crawlers.access import Access
from crawlers.coverage import CutShortError
from crawlers.memory import History
from crawlers.recorder import Recorder
from crawlers.sites.contract import Link, Offer
from crawlers.turn import Turn
from storage.masking import storable
from storage.records import Media, MediaProblem, Outcome


async def download_new(
    access: Access,
    link: Link,
    offers: list[Offer],
    history: History,
    turn: Turn,
    recorder: Recorder,
) -> None:
    """It uses what the comments left of the turn. A failure is recorded, and tried another day."""
    night = access.equipment.night
    for offer in offers:
        # A query can hold a signature, which changes while the file does not.
        address = storable(offer.url.partition("?")[0])
        is_known = history.files.get(offer.kind) in {address, f"failed {night.day}"}
        if is_known or offer.kind not in access.settings.downloads or turn.left <= 0:
            continue
        media = Media(
            platform=access.source.platform,
            video_id=link.video_id,
            observed_at=night.now(),
            kind=offer.kind,
        )
        content = None
        if (offer.byte_count or 0) > access.settings.response_megabytes << 20:
            media.problem = MediaProblem.TOO_LARGE
            media.detail = "it is larger than response_megabytes"
        else:
            try:
                content = await _fetch(access, offer.url)
            except CutShortError as failure:
                media.problem, media.detail = MediaProblem.NOT_FETCHED, failure.detail
        recorder.land_media(media, address, content)
        history.files[offer.kind] = address if content else f"failed {night.day}"


async def _fetch(access: Access, url: str) -> bytes:
    scope = access.scope
    if access.is_official and access.site.file_hosts:
        scope = replace(scope, hosts=(*scope.hosts, *access.site.file_hosts))
    try:
        request = httpx.Request("GET", url)
        # A file server that blocks is left alone, and the site's comments go on.
        if request.url.netloc != access.url.netloc:
            scope = replace(scope, site=f"{scope.site}'s file server")
        response = await access.equipment.fetcher.fetch(scope, request)
    except (httpx.InvalidURL, UnicodeError):
        raise CutShortError(Outcome.UNPARSEABLE, "its address is not valid") from None
    except CutShortError as failure:
        if failure.outcome is Outcome.BLOCKED:
            access.equipment.hosts.stop(scope.site)
        raise
    response.require_content()
    if response.headers.get("content-type", "").startswith(("text/", "application/json")):
        raise CutShortError(Outcome.UNPARSEABLE, f"{response.address} answered with a page")
    return response.body
