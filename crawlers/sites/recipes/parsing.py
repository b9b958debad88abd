"""Turns the texts that a recipe picked from a page into records."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from crawlers.counts import parse_count
from crawlers.importers.options import DateOrder
from crawlers.importers.times import TimeReader
from crawlers.sites.values import from_unix
from storage.landing import Page
from storage.records import Comment, Counters, Record, Video

VIDEO = "recipe.video"
COMMENTS = "recipe.comments"
LIST_FIELDS = {"tags", "cast_names"}


class UnreadableFieldError(ValueError):
    """Names a field whose text is not of the kind that it should be."""


def parse_page(page: Page) -> Iterator[Record]:
    return {VIDEO: _video, COMMENTS: _comments}[page.kind](page)


def _video(page: Page) -> Iterator[Record]:
    place = {**page.context["video"], "observed_at": page.fetched_at}
    yield Video(**place, url=page.source, **_converted(page.body["video"], page))
    yield Counters(**place, **_converted(page.body["counters"], page))


def _comments(page: Page) -> Iterator[Record]:
    for row in page.body:
        yield Comment(**page.context["video"], observed_at=page.fetched_at, **_converted(row, page))


def _converted(texts: dict[str, Any], page: Page) -> dict[str, Any]:
    values = {}
    for name, text in texts.items():
        try:
            values[name] = None if text is None else _converter(name, page)(text)
        except ValueError:
            raise UnreadableFieldError(name) from None
    return values


def _converter(name: str, page: Page) -> Callable[[Any], Any]:
    if name.endswith("_count"):
        return parse_count
    if name.endswith("_at"):
        return lambda text: _moment(text, page)
    if name == "duration_seconds":
        return _seconds
    if name == "score":
        return float
    return lambda text: text


def _moment(text: str, page: Page) -> datetime | None:
    order = page.context["date_order"]
    reader = TimeReader(ZoneInfo(page.context["timezone"]), order and DateOrder(order))
    return from_unix(reader(text))


def _seconds(text: str) -> int:
    """From "95", "1:35" or "PT1M35S"."""
    if match := re.fullmatch(r"PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?", text):
        text = ":".join(match.groups("0"))
    seconds = 0.0
    for part in text.split(":"):
        seconds = 60 * seconds + float(part)
    return round(seconds)
