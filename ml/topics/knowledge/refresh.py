"""Renews a home's knowledge. Wikimedia is contacted only for what the user has asked for."""

import shutil
from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

from ml.topics.knowledge.api import Api, phrases_to_try, stage_from_api
from ml.topics.knowledge.downloads import download, newest_dump
from ml.topics.knowledge.loading import (
    Source,
    digest,
    dump_filler,
    load,
    loaded_sources,
    sources_at,
)
from ml.topics.knowledge.web import wikimedia_client
from ml.topics.videos import Video, video_of
from storage.connections import select
from storage.errors import ReelpulseError
from storage.settings import Settings

FOR_THE_WAREHOUSE = "API, for the warehouse's videos"


def refresh(settings: Settings, today: date) -> list[str]:
    """Load each source that has a newer edition, and name those."""
    folder = settings.folder("topics")
    loaded, renewed = loaded_sources(folder), []
    for name, source in loaded.items():
        paths = list(map(Path, source.paths))
        if paths and name not in settings.topic_dumps and all(path.exists() for path in paths):
            changed = [each for each in sources_at(paths) if each.edition != source.edition]
            renewed += _load(folder, changed)
    for name in settings.topic_dumps:
        renewed += _refresh_dump(settings, name, today)
    if FOR_THE_WAREHOUSE in loaded:
        renewed += fetch(settings, FOR_THE_WAREHOUSE, warehouse_videos(settings), today)
    return renewed


def fetch(settings: Settings, name: str, videos: Sequence[Video], today: date) -> list[str]:
    """Build the source of that name from the APIs, unless it is this month's for these videos."""
    if not (phrases := phrases_to_try(videos)):
        raise ReelpulseError("These videos have no tag or name to look up: add some videos first.")
    edition = f"{today:%Y-%m} {digest(phrases)}"
    if _is_loaded(settings, name, edition):
        return []
    with wikimedia_client(settings) as client:
        cache = _scratch(settings, "api", edition)
        fill = partial(stage_from_api, api=Api(client, settings, cache), phrases=phrases)
        renewed = _load(settings.folder("topics"), [Source(name, edition, fill)])
    shutil.rmtree(cache)
    return renewed


def warehouse_videos(settings: Settings) -> list[Video]:
    query = "select title, description, tags from marts.dim_videos order by platform, video_id"
    return [video_of(row.title, row.description, row.tags, None) for row in select(settings, query)]


def _refresh_dump(settings: Settings, name: str, today: date) -> list[str]:
    with wikimedia_client(settings) as client:
        remotes = newest_dump(client, settings.wikimedia_dumps_url.rstrip("/"), name, today)
        if _is_loaded(settings, name, edition := digest(remotes)):
            return []
        cache = _scratch(settings, name, edition)
        files = [download(client, remote, cache) for remote in remotes]
    renewed = _load(settings.folder("topics"), [Source(name, edition, dump_filler(name, files))])
    shutil.rmtree(cache)
    return renewed


def _is_loaded(settings: Settings, name: str, edition: str) -> bool:
    loaded = loaded_sources(settings.folder("topics")).get(name)
    return loaded is not None and loaded.edition == edition


def _load(folder: Path, sources: list[Source]) -> list[str]:
    if sources:
        load(folder, sources)
    return [source.name for source in sources]


def _scratch(settings: Settings, kind: str, edition: str) -> Path:
    """A folder outside the home and its backups. What an older edition left there goes."""
    parent = settings.cache_dir / "wikimedia" / digest(settings.home) / kind
    folder = parent / digest(edition)
    folder.mkdir(parents=True, exist_ok=True)
    for older in set(parent.iterdir()) - {folder}:
        shutil.rmtree(older)
    return folder
