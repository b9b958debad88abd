"""What a mail says, apart from how it looks."""

from collections.abc import Sequence
from dataclasses import dataclass

from portal.marts import Row
from portal.overview import Overview
from portal.wording import Words


@dataclass(frozen=True)
class Item:
    label: str
    title: str
    text: str
    # A path on the site.
    link: str = ""
    quotes: Sequence[Row] = ()


@dataclass(frozen=True)
class Letter:
    subject: str
    paragraphs: Sequence[Words] = ()
    items: Sequence[Item] = ()
    overview: Overview | None = None
    # Its label, and a path on the site.
    button: tuple[Words, str] | None = None
