"""A fetched response, and what its status means for a crawl."""

import json
from dataclasses import dataclass, replace
from typing import Any, Self

import httpx

from crawlers.coverage import CutShortError
from storage.records import Outcome

_OUTCOMES = {401: Outcome.LOGIN_REQUIRED, 403: Outcome.BLOCKED}


class TooFastError(Exception):
    """The host wants fewer requests. Every worker pauses, then the request is tried again."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds


@dataclass(frozen=True)
class Response:
    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def address(self) -> str:
        """The address without its query, which can hold signatures and keys."""
        return str(self.url.copy_with(query=None, fragment=None))

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def redirect(self) -> httpx.URL | None:
        if self.status in {301, 302, 303, 307, 308} and "location" in self.headers:
            return self.url.join(self.headers["location"])
        return None

    def json(self) -> Any:
        # Unlike msgspec, this takes half a surrogate pair, which a cut emoji leaves.
        return json.loads(self.text, strict=False)

    def with_json(self, payload: Any) -> Self:
        return replace(self, body=json.dumps(payload).encode())

    def failure(self, outcome: Outcome) -> CutShortError:
        return CutShortError(outcome, f"{self.address} answered HTTP {self.status}")

    def require_content(
        self, *, if_missing: Outcome = Outcome.CAPPED, if_empty: Outcome = Outcome.BLOCKED
    ) -> None:
        """Raise unless this is a success with a body. An empty one is never "nothing to show"."""
        if self.status != 200:
            outcomes = _OUTCOMES | {404: if_missing, 410: if_missing}
            raise self.failure(outcomes.get(self.status, Outcome.CAPPED))
        if not self.body.strip():
            raise CutShortError(if_empty, f"{self.address} answered with an empty body")
