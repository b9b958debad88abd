"""Conversions that several sites' parsers need."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from storage.masking import storable

Payload = dict[str, Any]
# Turns a user's id into their keyed hash.
AuthorKey = Callable[[object], str | None]


def from_unix(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def from_iso(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def count_of(value: Any) -> int | None:
    """A counter, or None where a site hides it behind "--" or -1."""
    return int(value) if str(value).isdecimal() else None


def id_of(value: Any) -> str | None:
    """An id as text, or None for the 0 that stands for no parent, or for nobody."""
    return None if value in (None, "", 0, "0") else str(value)


def only(payload: dict[str, Any], *names: str) -> dict[str, Any]:
    """The named fields, fit to store. What is not named, such as an avatar, never lands."""
    return {name: _storable(payload[name]) for name in names if name in payload}


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list):
        return [_storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): _storable(item) for key, item in value.items()}
    # MongoDB's integers end here.
    return str(value) if isinstance(value, int) and abs(value) >= 1 << 63 else value
