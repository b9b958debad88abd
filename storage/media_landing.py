"""Ties the media store to the landing zone: a batch claims each file that its pages name."""

import hashlib
from collections.abc import Iterator

import msgspec
from gridfs import GridFSBucket

from storage.landing import Batch, LandingZone, Page
from storage.media import MediaStore, StoredFile
from storage.records import Media
from storage.rewriting import rewriting_lock
from storage.settings import Settings

MEDIA = "media.file"
_BUCKET = "media"


def media_page(media: Media, source: str) -> Page:
    body = msgspec.structs.asdict(media)
    return Page(kind=MEDIA, source=source, fetched_at=body.pop("observed_at"), body=body)


def parse_page(page: Page) -> Iterator[Media]:
    yield Media(observed_at=page.fetched_at, **page.body)


def claim(zone: LandingZone, batch: Batch, digest: str) -> None:
    """Call it before the file is stored, so that no file is ever without a batch."""
    zone.database.batches.update_one({"_id": batch.batch_id}, {"$addToSet": {"media": digest}})


def send_home(zone: LandingZone, batch: Batch, content: bytes) -> StoredFile:
    """A crawl may run on another machine, so its files wait in MongoDB for `settle_files`."""
    digest = hashlib.sha256(content).hexdigest()
    claim(zone, batch, digest)
    GridFSBucket(zone.database, _BUCKET).upload_from_stream(digest, content)
    return StoredFile(digest, len(content))


def settle_files(settings: Settings) -> None:
    """Store the files that crawls sent, and delete those that only undone batches claim."""
    store = MediaStore(settings)
    with LandingZone(settings) as zone:
        bucket, batches = GridFSBucket(zone.database, _BUCKET), zone.database.batches
        for file in list(bucket.find()):
            store.put(iter(file.readchunk, b""))
            with rewriting_lock(settings):  # Or a backup could hold the file without its chunks.
                bucket.delete(file._id)
        for batch in batches.find({"is_undone": True, "media": {"$exists": True}}):
            for digest in batch["media"]:
                if not batches.find_one({"is_undone": False, "media": digest}, ["_id"]):
                    store.remove(digest)
            batches.update_one({"_id": batch["_id"]}, {"$unset": {"media": ""}})
