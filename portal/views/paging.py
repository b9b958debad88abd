"""Reads a page's query, and fetches one page of a list without counting the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import BadRequest
from django.forms import Form


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool


def valid(form: Form) -> dict[str, Any]:
    """The values of a form that the site's own links and controls fill in."""
    if not form.is_valid():
        raise BadRequest
    return dict(form.cleaned_data)


def page_of(fetch: Callable[..., list[Any]], number: int | None, size: int) -> Page:
    number = number or 1
    rows = fetch(limit=size + 1, offset=(number - 1) * size)
    return Page(rows[:size], number, len(rows) > size)
