"""The media store: clips and posters under the home, each named by the SHA-256 of its bytes."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from storage.connections import select
from storage.drafts import keep_draft, new_draft
from storage.errors import ReelpulseError
from storage.records import MediaKind
from storage.settings import Settings

FOLDER = ("media", "v1")
# The shelf of what crawls and imports brought. Undoing a batch takes its files off it.
COLLECTED = "collected"
_SUFFIXES: dict[MediaKind, str] = {
    "clip": ".mp4 .m4v .mov .3gp .mkv .webm .avi .flv .ts .mts .m2ts .mpg .mpeg .wmv .ogv .gif",
    "poster": ".jpg .jpeg .png .webp .avif",
}
_DIGEST = re.compile(r"[0-9a-f]{64}")


class StoredFile(NamedTuple):
    digest: str
    byte_count: int


class VideoMedia(NamedTuple):
    platform: str
    video_id: str
    kind: MediaKind
    digest: str


class MediaStore:
    """One shelf of files. A file is written once, whole or not at all, and never changes."""

    def __init__(self, settings: Settings, shelf: str = COLLECTED) -> None:
        self._folder = settings.folder(*FOLDER, shelf)

    def put(self, chunks: Iterable[bytes]) -> StoredFile:
        digest = hashlib.sha256()
        try:
            with new_draft(self._folder / "incoming") as draft:
                with draft.open("wb") as file:
                    for chunk in chunks:
                        digest.update(chunk)
                        file.write(chunk)
                keep_draft(draft, path := self.path(digest.hexdigest()))
        except OSError as error:
            raise ReelpulseError(
                f"A file cannot be stored in {self._folder} ({error.strerror}): make room there."
            ) from None
        return StoredFile(path.name, path.stat().st_size)

    def path(self, digest: str) -> Path:
        if not _DIGEST.fullmatch(digest):
            raise ValueError(f"{digest!r} is not a SHA-256 digest")
        return self._folder / digest

    def digests(self) -> set[str]:
        return {path.name for path in self._folder.iterdir() if _DIGEST.fullmatch(path.name)}

    def remove(self, digest: str) -> None:
        self.path(digest).unlink(missing_ok=True)


def kind_by_name(path: Path) -> MediaKind | None:
    suffix = path.suffix.lower()
    return next((kind for kind, known in _SUFFIXES.items() if suffix in known.split()), None)


def chunks_of(file: BinaryIO) -> Iterator[bytes]:
    return iter(partial(file.read, 1 << 20), b"")


def current_media(settings: Settings) -> list[VideoMedia]:
    """Each published video's newest clip and newest poster."""
    query = """
        select platform, video_id, kind, digest from raw.current_media
        where digest is not null order by platform, video_id, kind
    """
    return [VideoMedia(*row) for row in select(settings, query)]
