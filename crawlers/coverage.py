"""How a crawl ends, and the pages that record it."""

from collections.abc import Iterator

from storage.landing import Page
from storage.masking import storable
from storage.records import Coverage, Outcome

COVERAGE = "crawl.coverage"
# Stands in, without a body, for a page that could not be parsed and so could not be scrubbed.
UNPARSEABLE = "crawl.unparseable"


class CutShortError(Exception):
    """A site, a rule or a budget ended the reading early. What had landed is kept."""

    def __init__(self, outcome: Outcome, detail: str) -> None:
        super().__init__(detail)
        self.outcome = outcome
        self.detail = storable(detail)


def parse_page(page: Page) -> Iterator[Coverage]:
    if page.kind != UNPARSEABLE:
        fields = {**page.body, "outcome": Outcome(page.body["outcome"])}
        yield Coverage(observed_at=page.fetched_at, **fields)
