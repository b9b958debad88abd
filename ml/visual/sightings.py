"""All that is costly to learn about a file, stored by its content so that it is learnt once."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import numpy as np

from ml.arrays import Floats
from ml.cores import Item, Result, in_order
from ml.video.limits import LIMITS, UnreadableMediaError, require_sane_size
from ml.visual.craft import Craft
from ml.visual.encoder.runtime import Encoder, thread_count
from ml.visual.encoder.shape import WIDTH
from ml.visual.footage import Footage, read_footage
from ml.visual.motion import Motion
from ml.visual.places import sightings_folder
from storage.drafts import write_private
from storage.media import MediaStore
from storage.records import MediaProblem
from storage.settings import Settings

_FILES_AHEAD = 256


class Sighting(msgspec.Struct):
    """Each list has an entry for each frame."""

    packed_embeddings: bytes
    crafts: list[Craft]
    motions: list[Motion]
    seconds: list[float | None]
    note: str | None

    @property
    def is_clip(self) -> bool:
        return self.seconds[0] is not None

    @property
    def embeddings(self) -> Floats:
        packed = np.frombuffer(self.packed_embeddings, "<f2")
        return packed.reshape(len(self.crafts), -1, WIDTH).astype(np.float32)


def sight(footage: Footage, encoder: Encoder) -> Sighting:
    pictures, crafts, motions, seconds = map(list, zip(*footage.frames, strict=True))
    packed = encoder.embed(pictures).astype("<f2").tobytes()
    return Sighting(packed, crafts, motions, seconds, footage.note)


class Sightings:
    """The home's store, which commands and the nightly stage share."""

    def __init__(self, settings: Settings, encoder: Encoder | None = None) -> None:
        self._settings, self._folder = settings, sightings_folder(settings)
        self._encoder = encoder or Encoder(settings)

    def of_files(self, paths: Iterable[Path]) -> Iterator[Sighting | UnreadableMediaError]:
        """In order, on every core. A file that cannot be read gives the reason in its place."""
        return _on_every_core(self._or_refusal, paths)

    def of_collected(self, digests: Iterable[str]) -> Iterator[tuple[str, Sighting]]:
        """Of those files in the media store that can be read. A restored home has to look again."""
        media = MediaStore(self._settings)

        def look_up(digest: str) -> tuple[str, Sighting | UnreadableMediaError]:
            return digest, self._stored(digest) or self._or_refusal(media.path(digest))

        for digest, found in _on_every_core(look_up, digests):
            if isinstance(found, Sighting):
                yield digest, found

    def of_file(self, path: Path) -> Sighting:
        digest = _digest(path)
        if (sighting := self._stored(digest)) is None:
            sighting = sight(read_footage(path), self._encoder)
            write_private(self._folder / digest, msgspec.msgpack.encode(sighting))
        return sighting

    def _stored(self, digest: str) -> Sighting | None:
        try:
            return msgspec.msgpack.decode((self._folder / digest).read_bytes(), type=Sighting)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def _or_refusal(self, path: Path) -> Sighting | UnreadableMediaError:
        try:
            return self.of_file(path)
        except UnreadableMediaError as refusal:
            return refusal


def _on_every_core(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    with ThreadPoolExecutor(thread_count()) as threads:
        yield from in_order(threads, work, items, ahead=_FILES_AHEAD)


def _digest(path: Path) -> str:
    """The media store's name for the same bytes."""
    try:
        require_sane_size(path, LIMITS)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        reason = f"cannot be opened ({error.strerror}): check its name and permissions."
        raise UnreadableMediaError(path, MediaProblem.MISSING, reason) from None
