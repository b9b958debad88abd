"""Turns a landed page into records. It runs at load time, so a parser fix repairs history."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from storage.landing import Page
from storage.records import Record, Refusal

Parser = Callable[[Page], Iterator[Record | Refusal]]

# What reading a payload raises when its shape is not the expected one.
SHAPE_ERRORS = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)

# A page's kind is "family.shape". Each module has a `parse_page`, and is imported on first use.
_FAMILIES = {
    "acfun": "crawlers.sites.acfun.parsing",
    "bilibili": "crawlers.sites.bilibili.parsing",
    "crawl": "crawlers.coverage",
    "import": "crawlers.importers.parsing",
    "media": "storage.media_landing",
    "peertube": "crawlers.sites.peertube.parsing",
    "recipe": "crawlers.sites.recipes.parsing",
    "youtube": "crawlers.sites.youtube.parsing",
}


def parse_page(page: Page) -> Iterator[Record | Refusal]:
    """The records of a page. What cannot be read becomes a refusal, never an exception."""
    try:
        yield from parser_of(page.kind)(page)
    except SHAPE_ERRORS as error:
        yield Refusal(reason=f"A {page.kind} page cannot be read ({error!r})", content=page.source)


@cache
def parser_of(kind: str) -> Parser:
    parser: Parser = import_module(_FAMILIES[kind.partition(".")[0]]).parse_page
    return parser
