"""Fetches a video's poster, and its clip where the site offers one for download."""

import asyncio
from dataclasses import replace
from datetime import date

import httpx

from crawlers.access import Access
from crawlers.coverage import CutShortError
from crawlers.memory import History, Setback
from crawlers.recorder import Recorder
from crawlers.sites.contract import Link, Offer
from crawlers.turn import Turn
from crawlers.web.fetcher import ATTEMPTS, HostFailureError
from storage.masking import storable
from storage.records import Media, MediaProblem, Outcome

# One refusal or time-out may be the file's own. This many are the server's, and waiting for it at
# every video would take the night from the comments.
MOST_FAILURES = 3
_LONGEST_WAIT_NIGHTS = 64


async def download_new(
    access: Access,
    link: Link,
    offers: list[Offer],
    history: History,
    turn: Turn,
    recorder: Recorder,
) -> None:
    """It uses what the comments left of the turn. A failure is recorded, and tried another day."""
    night, hosts = access.equipment.night, access.equipment.hosts
    for offer in offers:
        # A query can hold a signature, which changes while the file does not.
        address = storable(offer.url.partition("?")[0])
        is_stopped = any(map(hosts.is_stopped, [access.scope.site, _supply(access, offer)]))
        is_wanted = offer.kind in access.settings.downloads and turn.left > 0
        if is_stopped or not is_wanted or not _is_due(history, offer, address, night.day):
            continue
        media = Media(
            platform=access.source.platform,
            video_id=link.video_id,
            observed_at=night.now(),
            kind=offer.kind,
        )
        content, wait_nights = None, 1
        last = history.setbacks.pop(offer.kind, None)
        if (offer.byte_count or 0) > access.settings.response_megabytes << 20:
            media.problem = MediaProblem.TOO_LARGE
            media.detail = "it is larger than response_megabytes"
        else:
            try:
                content = await _fetch(access, link, offer, turn)
            except CutShortError as failure:
                media.problem, media.detail = MediaProblem.NOT_FETCHED, failure.detail
                if isinstance(failure, HostFailureError) or failure.outcome is Outcome.BLOCKED:
                    if hosts.note_failure(_supply(access, offer)) >= MOST_FAILURES:
                        hosts.stop(_supply(access, offer))
                    # Or the same few files would use up each night's failures.
                    wait_nights = min(2 * last.wait_nights, _LONGEST_WAIT_NIGHTS) if last else 1
        recorder.land_media(media, address, content)
        if content:
            history.files[offer.kind] = address
        else:
            history.setbacks[offer.kind] = Setback(address, night.day, wait_nights)


def _supply(access: Access, offer: Offer) -> str:
    """The name under which one kind of a site's files is stopped, while its comments go on."""
    return f"{access.scope.site}'s {offer.kind}s"


def _is_due(history: History, offer: Offer, address: str, day: date) -> bool:
    setback = history.setbacks.get(offer.kind)
    if setback and setback.address == address:
        return (day - setback.failed_on).days >= setback.wait_nights
    return history.files.get(offer.kind) != address


async def _fetch(access: Access, link: Link, offer: Offer, turn: Turn) -> bytes:
    seconds = max(turn.share_seconds, (ATTEMPTS + 1) * access.settings.request_timeout_seconds)
    scope = access.scope
    if access.is_official:
        scope = replace(scope, hosts=(*scope.hosts, *access.site.file_hosts))
    try:
        # A page may leave out the scheme or the host.
        url = httpx.URL(link.url).join(offer.url)
        async with asyncio.timeout(seconds):
            response = await access.equipment.fetcher.fetch(scope, httpx.Request("GET", url))
    except TimeoutError:
        detail = f"it takes longer than its video's share of crawl_minutes ({seconds:.0f} s)"
        raise HostFailureError(Outcome.CAPPED, detail) from None
    except (httpx.InvalidURL, ValueError):
        raise CutShortError(Outcome.UNPARSEABLE, "its address is not valid") from None
    except CutShortError as failure:
        # A challenge, or a demand for a long pause, is meant for all that its host serves.
        if failure.outcome is Outcome.BLOCKED:
            is_site = url.netloc == access.url.netloc
            access.equipment.hosts.stop(scope.site if is_site else _supply(access, offer))
        raise
    response.require_content()
    if response.headers.get("content-type", "").startswith(("text/", "application/json")):
        raise CutShortError(Outcome.UNPARSEABLE, f"{response.address} answered with a page")
    return response.body
