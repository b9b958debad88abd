"""The pictures and clips that a `visual` command is to look at."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ml.video.limits import UnreadableMediaError
from ml.visual import queries
from ml.visual.sightings import Sighting, Sightings
from reelpulse.output import say
from storage.connections import select
from storage.errors import ReelpulseError
from storage.folders import files_at
from storage.masking import storable
from storage.media import kind_by_name
from storage.settings import Settings

# No poster comes in these, but a folder of photographs does.
_RARER_SUFFIXES = {".bmp", ".heic", ".heif", ".jfif", ".tif", ".tiff"}


class Seen(NamedTuple):
    name: str
    sighting: Sighting | None
    note: str | None


def sight_files(paths: list[Path]) -> Iterator[Seen]:
    """Each file in order. One that cannot be read stops no other; it is an error if none can."""
    # A file's trouble is told in one line of ours, which names it.
    warnings.filterwarnings("ignore", module="PIL")
    if not (files := list(files_at(paths, _is_named_as_media))):
        raise ReelpulseError(f"{paths[0]} holds no picture or clip: name the files themselves.")
    results = Sightings(Settings()).of_files(files)
    refusals: list[UnreadableMediaError] = []
    for first_readable in results:
        if isinstance(first_readable, Sighting):
            return map(_seen, files, chain(refusals, [first_readable], results))
        refusals.append(first_readable)
    others = " No other file can be read either." if len(files) > 1 else ""
    raise ReelpulseError(f"{refusals[0]}{others}")


def collected_pictures() -> Iterator[tuple[str, Sighting]]:
    """Each video's poster, or else its clip, named as platform:id."""
    from reelpulse.services.stores import open_used_home

    settings = open_used_home()
    videos = defaultdict(list)
    for platform, video_id, digest in select(settings, queries.PICTURES):
        videos[digest].append(f"{platform}:{video_id}")
    for digest, sighting in Sightings(settings).of_collected(videos):
        yield from ((video, sighting) for video in videos[digest])


def _seen(file: Path, result: Sighting | UnreadableMediaError) -> Seen:
    name = storable(str(file))
    sighting, note = (
        (result, result.note) if isinstance(result, Sighting) else (None, result.reason)
    )
    if note:
        say(f"{name} {note}")
    return Seen(name, sighting, note and f"The file {note}")


def _is_named_as_media(file: Path) -> bool:
    return bool(kind_by_name(file)) or file.suffix.lower() in _RARER_SUFFIXES
