"""Requests to Wikimedia, within its etiquette: named, one at a time, paced, and patient."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from storage.errors import ReelpulseError
from storage.settings import Settings

Result = TypeVar("Result")

_ATTEMPTS = 6
_LONGEST_WAIT_SECONDS = 600


class BusyError(Exception):
    """The server asks us to come back later."""

    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"HTTP {response.status_code}, busy")
        stated = response.headers.get("retry-after", "")
        self.seconds = int(stated) if stated.isdecimal() else None


@contextmanager
def wikimedia_client(settings: Settings) -> Iterator[httpx.Client]:
    if not settings.wikimedia_contact:
        raise ReelpulseError(
            "Wikimedia asks who is calling: set wikimedia_contact in settings.toml "
            "to your e-mail address or site."
        )
    names = f"Reelpulse/{version('reelpulse')} ({settings.wikimedia_contact})"
    next_turn = 0.0

    def wait_turn(_: httpx.Request) -> None:
        nonlocal next_turn
        time.sleep(max(0, next_turn - time.monotonic()))
        next_turn = time.monotonic() + 60 / settings.wikimedia_requests_per_minute

    with httpx.Client(
        headers={"User-Agent": f"{names} httpx/{httpx.__version__}"},
        timeout=60,
        event_hooks={"request": [wait_turn]},
    ) as client:
        yield client


def patiently(url: str, request: Callable[[], Result]) -> Result:
    """What `request()` returns, trying again while the server is busy or out of reach."""
    passing = (BusyError, httpx.TransportError)
    retrying = Retrying(
        retry=retry_if_exception_type(passing),
        stop=lambda state: (
            state.attempt_number == _ATTEMPTS or _wait(state) > _LONGEST_WAIT_SECONDS
        ),
        wait=_wait,
        reraise=True,
    )
    try:
        return retrying(request)
    except passing as error:
        raise ReelpulseError(
            f"{url} did not answer ({error}): try again later, and it goes on from here."
        ) from None


def require_success(response: httpx.Response) -> None:
    if response.status_code == 429 or response.is_server_error:
        raise BusyError(response)
    if not response.is_success:
        address = response.url.copy_with(query=None)
        raise ReelpulseError(f"{address} answered HTTP {response.status_code}: check its setting.")


def _wait(state: RetryCallState) -> float:
    stated = getattr(state.outcome and state.outcome.exception(), "seconds", None)
    return float(2**state.attempt_number if stated is None else stated)
