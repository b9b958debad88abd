"""One row of `reelpulse status`."""

from typing import NamedTuple


class Finding(NamedTuple):
    part: str
    state: str
    detail: str | None = None
