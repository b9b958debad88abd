"""Lands a clip or a poster, one batch a file. The `duplicates` DAG is the first to decode it."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path

from crawlers.importers.layout import Layout
from crawlers.importers.options import ImportOptions, Kind
from crawlers.importers.platforms import OTHER, VideoKey, VideoKeys
from crawlers.importers.summary import Summary
from storage.connections import select
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.masking import storable
from storage.media import MediaStore, chunks_of
from storage.media_landing import MEDIA, claim, media_page
from storage.records import LARGEST_CLIP_BYTES, Media, MediaKind, MediaProblem
from storage.settings import Settings
from storage.validation import MAX_ID_LENGTH


class MediaImporter:
    """Without a landing zone, it reads files and lands nothing."""

    def __init__(self, settings: Settings, zone: LandingZone | None) -> None:
        self._settings = settings
        self._zone = zone
        self._file_of: dict[tuple[tuple[str, str], MediaKind], Path] = {}

    def run(self, path: Path, kind: MediaKind, options: ImportOptions) -> Summary:
        if not path.is_file():
            raise ReelpulseError(f"{path} is not a file: check its name.")
        video = self._video_of(path, options)
        if (first := self._file_of.setdefault((video[:2], kind), path)) != path:
            raise ReelpulseError(
                f"{path} would replace {first} as the {kind} of {video.video_id}: "
                "import each with a --video of its own."
            )
        media = Media(
            platform=video.platform,
            video_id=video.video_id,
            observed_at=datetime.now(UTC),
            kind=kind,
        )
        _examine(path, media)
        summary = Summary(path, read_count=1, videos={video[:2]}, media_kind=kind)
        if self._zone and self._is_current(self._zone, media):
            summary.repeated_count = 1
        else:
            summary.new_count = 1
            summary.batch_id = self._land(self._zone, path, media) if self._zone else None
        if media.problem:
            raise ReelpulseError(f"{path} {media.detail}")
        return summary

    def _video_of(self, path: Path, options: ImportOptions) -> VideoKey:
        keys = VideoKeys(path.with_suffix(""), None, None, Layout(Kind.VIDEOS, {}, []), options)
        video = keys.key("", "")
        if keys.stand_in or len(video.video_id) > MAX_ID_LENGTH:
            raise ReelpulseError(
                f"{path} does not say whose it is: add --video and the video's id."
            )
        if video.platform != OTHER or options.platform or not self._zone:
            return video
        platform, *others = self._platforms_with(self._zone, video.video_id) or [OTHER]
        if others:
            raise ReelpulseError(f"Several sites have a video {video.video_id}: add --platform.")
        return video._replace(platform=platform)

    def _platforms_with(self, zone: LandingZone, video_id: str) -> set[str]:
        """By the warehouse, and by the imports that it has not loaded."""
        query = "select distinct platform from raw.videos where video_id = %s"
        platforms = {row.platform for row in select(self._settings, query, [video_id])}
        loaded = [
            row.batch_id for row in select(self._settings, "select batch_id from raw.batches")
        ]
        waiting = zone.database.batches.distinct("_id", {"kind": "import", "_id": {"$nin": loaded}})
        naming = {"batch_id": {"$in": waiting}, "body.video_id": video_id}
        for page in zone.database.pages.find(naming | {"kind": {"$ne": MEDIA}}):
            platforms.add(page["body"]["platform"][page["body"]["video_id"].index(video_id)])
        return platforms

    def _is_current(self, zone: LandingZone, media: Media) -> bool:
        """Whether the video's last imported file is this one, and is still stored."""
        imports = zone.database.batches.distinct(
            "_id", {"kind": "import", "is_sealed": True, "media": {"$exists": True}}
        )
        same = {f"body.{name}": getattr(media, name) for name in ("platform", "video_id", "kind")}
        last = zone.database.pages.find_one({"batch_id": {"$in": imports}} | same, sort={"_id": -1})
        digest = last and last["body"]["digest"]
        return bool(
            digest == media.digest and digest and MediaStore(self._settings).path(digest).exists()
        )

    def _land(self, zone: LandingZone, path: Path, media: Media) -> int:
        source = storable(str(path.absolute()))
        with zone.importing(source, datetime.now(self._settings.timezone).date()) as batch:
            if media.digest:
                claim(zone, batch, media.digest)
                store = MediaStore(self._settings)
                with path.open("rb") as file:
                    if store.put(chunks_of(file)).digest != media.digest:
                        raise ReelpulseError(f"{path} is still being written: wait, and try again.")
            zone.land(batch, media_page(media, source))
        return batch.batch_id


def _examine(path: Path, media: Media) -> None:
    media.byte_count = path.stat().st_size
    if not media.byte_count:
        media.problem, media.detail = MediaProblem.EMPTY, "is empty: copy it again."
    elif media.byte_count > LARGEST_CLIP_BYTES:
        media.problem = MediaProblem.TOO_LARGE
        media.detail = f"is larger than {LARGEST_CLIP_BYTES >> 20:,} MB: compress it or cut it."
    else:
        try:
            with path.open("rb") as file:
                media.digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise ReelpulseError(f"{path} cannot be read ({error.strerror}): check it.") from None
