"""The pictures and clips that a `visual` command is to look at."""

import mimetypes
import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ml.video.limits import UnreadableMediaError
from ml.visual import queries
from ml.visual.sightings import Sighting, Sightings
from reelpulse.output import stderr
from storage.errors import ReelpulseError
from storage.settings import Settings

# Python's own table of types lacks these, on some systems.
_MORE_SUFFIXES = {".avif", ".flv", ".m4v", ".mkv", ".ts", ".webp", ".wmv"}


class Seen(NamedTuple):
    name: str
    sighting: Sighting | None
    note: str | None


def sight_files(paths: list[Path]) -> Iterator[Seen]:
    """Each file in order. One that cannot be read is told of, and fails the command only if
    no other can be read either."""
    files = [file for path in paths for file in _files_at(path)]
    results = Sightings(Settings()).of_files(files)
    refusals = []
    for first_readable in results:
        if isinstance(first_readable, Sighting):
            return map(_seen, files, chain(refusals, [first_readable], results))
        refusals.append(first_readable)
    others = f" Nor can the other {len(files) - 1:,} be read." if len(files) > 1 else ""
    raise ReelpulseError(_printable(f"{refusals[0]}{others}"))


def collected_pictures() -> Iterator[tuple[str, Sighting]]:
    """Each video's poster, or else its clip, named as platform:id."""
    from reelpulse.services.stores import open_used_home
    from storage.connections import select

    store = Sightings(settings := open_used_home())
    for platform, video_id, digest in select(settings, queries.PICTURES):
        if sighting := store.of_collected(digest):
            yield f"{platform}:{video_id}", sighting


def _seen(file: Path, result: Sighting | UnreadableMediaError) -> Seen:
    name = _printable(str(file))
    sighting, note = (
        (result, result.note) if isinstance(result, Sighting) else (None, result.reason)
    )
    if note:
        stderr.print(f"{name} {note}")
    return Seen(name, sighting, note and f"The file {note}")


def _files_at(path: Path) -> list[Path]:
    if not path.exists():
        raise ReelpulseError(f"There is no {_printable(str(path))}: check its name.")
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if _is_media(file) and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    if not files:
        raise ReelpulseError(f"{path} holds no picture or clip: name the files themselves.")
    return files


def _is_media(file: Path) -> bool:
    media_type = mimetypes.types_map.get(suffix := file.suffix.lower(), "")
    return (
        suffix in _MORE_SUFFIXES or media_type.startswith(("image", "video"))
    ) and file.is_file()


def _printable(text: str) -> str:
    """A file's name may be in another encoding than UTF-8."""
    return os.fsencode(text).decode(errors="replace")
