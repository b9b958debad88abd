"""The landing zone: MongoDB's record of what was collected, one document a page or file chunk."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from typing import Any, Literal, Self

import msgspec
from pymongo import ReturnDocument, WriteConcern

from storage.connections import OWNER, mongo_client
from storage.formats import refuse_newer
from storage.settings import Settings

FORMAT_VERSION = 1

BatchKind = Literal["crawl", "import"]
Flag = Literal["is_sealed", "is_undone", "is_compacted", "is_wordless"]


class Page(msgspec.Struct, kw_only=True):
    """A fetched page or a chunk of a file, with viewers' identities already taken out."""

    # Names the parser, as in "bilibili.threads". A kind's shape never changes once released.
    kind: str
    # The address or file that it came from.
    source: str
    fetched_at: datetime
    body: Any
    # What the parser needs and the body does not say, such as the video's id.
    context: dict[str, Any] = {}


class Batch(msgspec.Struct, kw_only=True):
    """The pages of one crawl task or one imported file, which pass or fail the gate together."""

    batch_id: int = msgspec.field(name="_id")
    kind: BatchKind
    source: str
    opened_at: datetime
    # The day that a crawl's counters belong to.
    night: date | None = None
    is_sealed: bool = False
    is_undone: bool = False
    # Retention has replaced its pages with their records, or taken viewers' words out of them.
    is_compacted: bool = False
    is_wordless: bool = False
    format_version: int = FORMAT_VERSION


class LandingZone:
    """Use as a context manager, and make one in each process."""

    def __init__(self, settings: Settings) -> None:
        self._client = mongo_client(settings)
        self.database = self._client.get_default_database(OWNER)
        # A write here returns once it and all before it would survive a crash. The client hides a
        # quick restart, so a writer would never learn that it had lost a page.
        self._durable = self.database.with_options(write_concern=WriteConcern(j=True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def adopt_key(self, key_digest: str) -> bool:
        """Remember the first hash key to be used here, and say whether this is that one."""
        first = self.database.identity.find_one_and_update(
            {"_id": "hash_key"}, {"$setOnInsert": {"digest": key_digest}}, upsert=True
        )
        return first is None or first["digest"] == key_digest

    def index_pages(self) -> None:
        self.database.pages.create_index([("batch_id", 1), ("_id", 1)])

    def open_batch(self, kind: BatchKind, source: str, night: date | None = None) -> Batch:
        self.index_pages()
        counter = self.database.sequences.find_one_and_update(
            {"_id": "batches"},
            {"$inc": {"last": 1}},
            upsert=True,
            return_document=ReturnDocument.AFTER,
        )
        assert counter is not None  # An upsert always returns its document.
        batch = Batch(
            batch_id=counter["last"],
            kind=kind,
            source=source,
            opened_at=datetime.now(UTC),
            night=night,
        )
        self._durable.batches.insert_one(msgspec.to_builtins(batch))
        return batch

    @contextmanager
    def importing(self, source: str, day: date) -> Iterator[Batch]:
        """A batch that is sealed when the block ends, or undone if it raises."""
        batch = self.open_batch("import", source, day)
        try:
            yield batch
            self.seal(batch)
        except BaseException:
            self.undo(batch.batch_id)
            raise

    def land(self, batch: Batch, page: Page) -> None:
        self._durable.pages.insert_one({"batch_id": batch.batch_id, **msgspec.structs.asdict(page)})

    def seal(self, batch: Batch) -> None:
        """Say that the batch is whole. Until then no run loads it."""
        self.mark(batch.batch_id, "is_sealed")

    def mark(self, batch_id: int, flag: Flag) -> None:
        self._durable.batches.update_one({"_id": batch_id}, {"$set": {flag: True}})

    def seal_interrupted_crawls(self) -> None:
        """Keep what killed crawl tasks had fetched. Call it only while no crawl is running."""
        self._durable.batches.update_many(
            {"kind": "crawl", "is_sealed": False}, {"$set": {"is_sealed": True}}
        )

    def undo(self, batch_id: int) -> None:
        """Delete a batch's pages for good. The next run takes its rows out of the warehouse."""
        self.mark(batch_id, "is_undone")
        self.delete_undone_pages()

    def delete_undone_pages(self) -> None:
        undone_ids = self.database.batches.distinct("_id", {"is_undone": True})
        self.database.pages.delete_many({"batch_id": {"$in": undone_ids}})

    def batches(self) -> list[Batch]:
        documents = list(self.database.batches.find().sort("_id"))
        for document in documents:
            refuse_newer("this landing zone", document["format_version"], FORMAT_VERSION)
        return msgspec.convert(documents, list[Batch])

    def pages(self, batch_id: int, amend: Callable[[Page], Page] | None = None) -> Iterator[Page]:
        """A batch's pages, in the order that they landed. An amended one is stored as such."""
        for document in self.database.pages.find({"batch_id": batch_id}).sort("_id"):
            page = msgspec.convert(document, Page)
            if amend and (amended := amend(page)) is not page:
                page, own = amended, {"_id": document["_id"]}
                self.database.pages.update_one(own, {"$set": msgspec.structs.asdict(page)})
            yield page

    def rewrite(self, batch_id: int, amend: Callable[[Page], Page]) -> None:
        for _ in self.pages(batch_id, amend):
            pass
        self._durable.batches.update_one(
            {"_id": batch_id}, {"$currentDate": {"rewritten_at": True}}
        )
