"""Gives a row that has no id one that is the same each time that it is imported."""

import unicodedata
from hashlib import blake2b

import msgspec

PREFIX = "row-"

_encode = msgspec.msgpack.Encoder().encode


class StableIds:
    """Ids for one file. An id stands for a row's content, and for which of its equals it is."""

    def __init__(self) -> None:
        self._seen: dict[bytes, int] = {}

    def assign(self, text: str, facts: tuple[object, ...], is_distinctive: bool) -> str:
        """Equal rows are one if they are distinctive; otherwise they are people who agree."""
        content = _encode((unicodedata.normalize("NFC", text.strip()), facts))
        digest = blake2b(content, digest_size=10).digest()
        stable_id = PREFIX + digest.hex()
        if is_distinctive:
            return stable_id
        count = self._seen[digest] = self._seen.get(digest, 0) + 1
        return stable_id if count == 1 else f"{stable_id}-{count}"
