"""MongoDB in a backup: each collection's documents, as the BSON that mongodump also writes."""

from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZipFile

import bson
from bson.raw_bson import DEFAULT_RAW_BSON_OPTIONS, RawBSONDocument

from storage.landing import LandingZone
from storage.settings import Settings

_FOLDER, _SUFFIX = "mongodb/", ".bson"
_BYTES_AN_INSERT = 8 << 20


def save_landing_zone(settings: Settings, archive: ZipFile) -> None:
    with LandingZone(settings) as zone:
        last_batch_id = 0
        for name in sorted(_collections(zone), key=_turn):
            if name == "batches":
                last_batch_id = max((batch.batch_id for batch in zone.batches()), default=0)
            field = {"batches": "_id", "pages": "batch_id"}.get(name)
            query = {field: {"$lte": last_batch_id}} if field else {}
            with archive.open(f"{_FOLDER}{name}{_SUFFIX}", "w", force_zip64=True) as member:
                collection: Any = zone.database.get_collection(name, DEFAULT_RAW_BSON_OPTIONS)
                member.writelines(document.raw for document in collection.find(query))


def restore_landing_zone(settings: Settings, archive: ZipFile) -> None:
    with LandingZone(settings) as zone:
        for name in _collections(zone):
            zone.database.drop_collection(name)
        for member in archive.namelist():
            if member.startswith(_FOLDER):
                collection: Any = zone.database[member.removeprefix(_FOLDER).removesuffix(_SUFFIX)]
                with archive.open(member) as documents:
                    for some in _inserts(documents):
                        collection.insert_many(some)
        zone.index_pages()


def is_empty(settings: Settings) -> bool:
    with LandingZone(settings) as zone:
        return not _collections(zone)


def _collections(zone: LandingZone) -> list[str]:
    return [
        name for name in zone.database.list_collection_names() if not name.startswith("system.")
    ]


def _turn(name: str) -> tuple[bool, ...]:
    """A crawl or an import may be writing, so each collection goes before those it refers to."""
    is_first = (name.startswith("crawl_"), name == "batches", name == "pages")
    return *(not flag for flag in is_first), name.endswith(".chunks")


def _inserts(file: IO[bytes]) -> Iterator[list[RawBSONDocument]]:
    documents: list[RawBSONDocument] = []
    byte_count = 0
    for document in bson.decode_file_iter(file, DEFAULT_RAW_BSON_OPTIONS):
        documents.append(document)
        if (byte_count := byte_count + len(document.raw)) >= _BYTES_AN_INSERT:
            yield documents
            documents, byte_count = [], 0
    if documents:
        yield documents
