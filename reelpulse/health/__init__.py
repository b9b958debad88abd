"""What `reelpulse status` reports: each part, its state, and what to do about it."""

from collections.abc import Iterator

from crawlers.source_health import unread_sources
from reelpulse.health import nights, servers, upkeep
from reelpulse.health.finding import Finding
from storage.settings import Settings


def findings(settings: Settings) -> Iterator[Finding]:
    yield (warehouse := servers.warehouse(settings))
    yield (landing_zone := servers.landing_zone(settings))
    yield from servers.web_servers(settings)
    if warehouse.state == "up":
        yield nights.last_run(settings)
        yield nights.held_batches(settings)
        yield nights.coverage(settings)
        if landing_zone.state == "up":
            yield from (Finding("source", "unread", line) for line in unread_sources(settings))
        yield from nights.optional_stages(settings)
        yield from nights.failed_chores(settings)
        yield upkeep.mail(settings)
        yield from upkeep.erasures(settings)
        yield upkeep.backup(settings)
    yield upkeep.disk(settings)
