"""What earlier visits collected of a video, so that the next one fetches only what is new.

Everything here is written after the pages that it describes have landed. Losing it costs
requests, never data.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

import msgspec
from pymongo.database import Database

from storage.records import Comment, Outcome

Store = Database[dict[str, Any]]


class Stretch(msgspec.Struct):
    """Threads still to be read: from a cursor back to a time, or to the end of the list."""

    cursor: str | None
    until: datetime | None


class Setback(msgspec.Struct):
    """A file that could not be fetched."""

    address: str
    failed_on: date
    wait_nights: int


class History(msgspec.Struct, kw_only=True):
    """One video's visits, in brief."""

    key: str = msgspec.field(name="_id")
    url: str
    # The watched address that led here, and whether it did so through related videos.
    source_url: str = ""
    is_related: bool = False
    batch_ids: list[int] = []

    found_on: date
    visited_on: date | None = None
    due_on: date | None = None
    outcome: Outcome | None = None
    # The permission and the session that the last visit had.
    rights: str = ""

    counted_on: date | None = None
    view_count: int | None = None
    comment_count: int | None = None
    published_at: datetime | None = None
    is_active: bool = False
    # For each part that was read, the video's danmaku count at the time.
    danmaku_counts: dict[str, int | None] = {}
    has_unread_danmaku: bool = False
    # For the poster and the clip: the address that was stored, and the last that failed.
    files: dict[str, str] = {}
    setbacks: dict[str, Setback] = {}

    # Every thread up to this time has been read, but for the stretches, which are newest first.
    newest_at: datetime | None = None
    unread: list[Stretch] = []
    # The comment count when the top of the list was last read.
    read_count: int | None = None
    # A sweep goes through every thread. The day is None until the current one has ended.
    swept_on: date | None = None
    swept_count: int | None = None
    swept_depth: int = 0
    is_cut_by_depth: bool = False
    # Something failed that only a new sweep can fetch.
    has_gaps: bool = False
    # Comments that the site counts but did not list, and that a sweep has been sent to look for.
    unlisted_count: int = 0


class _Note(msgspec.Struct, omit_defaults=True):
    """What one page added."""

    key: str
    # Comment ids by thread, the thread's own id among them.
    comments: dict[str, list[str]] = {}
    danmaku: list[str] = []
    # Threads whose replies were all read, with their reply counts at the time.
    settled: dict[str, int] = {}


class Memory:
    """A video's history and the ids held of it. Without a store it lasts for one visit."""

    def __init__(self, history: History, store: Store | None = None) -> None:
        self.history = history
        self.comment_ids: defaultdict[str, set[str]] = defaultdict(set)
        self.danmaku_ids: set[str] = set()
        self.settled: dict[str, int] = {}
        self._store = store
        if store is not None:
            for note in store.crawl_notes.find({"key": history.key}).sort("_id"):
                self._absorb(msgspec.convert(note, _Note))

    @property
    def comment_count(self) -> int:
        return sum(map(len, self.comment_ids.values()))

    def save(self) -> None:
        if self._store is not None:
            document = msgspec.to_builtins(self.history)
            self._store.crawl_videos.replace_one({"_id": self.history.key}, document, upsert=True)

    def note_comments(self, comments: Iterable[Comment]) -> None:
        new = defaultdict(list)
        for comment in comments:
            thread_id = comment.root_comment_id or comment.comment_id
            if comment.comment_id not in self.comment_ids[thread_id]:
                new[thread_id].append(comment.comment_id)
        if new:
            self._note(_Note(self.history.key, comments=new))

    def note_danmaku(self, danmaku_ids: list[str]) -> None:
        self._note(_Note(self.history.key, danmaku=danmaku_ids))

    def note_settled(self, thread_id: str, reply_count: int) -> None:
        self._note(_Note(self.history.key, settled={thread_id: reply_count}))

    def _note(self, note: _Note) -> None:
        self._absorb(note)
        if self._store is not None:
            self._store.crawl_notes.insert_one(msgspec.to_builtins(note))

    def _absorb(self, note: _Note) -> None:
        for thread_id, comment_ids in note.comments.items():
            self.comment_ids[thread_id].update(comment_ids)
        self.danmaku_ids.update(note.danmaku)
        self.settled.update(note.settled)


def histories(store: Store, query: dict[str, Any]) -> dict[str, History]:
    found = msgspec.convert(list(store.crawl_videos.find(query).sort("_id")), list[History])
    return {history.key: history for history in found}


def prepare_memory(store: Store) -> None:
    """Index the memory, and forget the videos of undone batches so that they are read again."""
    store.crawl_notes.create_index([("key", 1), ("_id", 1)])
    store.crawl_videos.create_index([("source_url", 1), ("due_on", 1)])
    undone = store.batches.distinct("_id", {"kind": "crawl", "is_undone": True})
    if undone:
        keys = store.crawl_videos.distinct("_id", {"batch_ids": {"$in": undone}})
        store.crawl_notes.delete_many({"key": {"$in": keys}})
        store.crawl_videos.delete_many({"_id": {"$in": keys}})
