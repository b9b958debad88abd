"""Fits a file's records to those already known: which are new, whose they are, which are later."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from crawlers.importers import identity
from crawlers.importers.blocks import Chunk
from crawlers.importers.history import ID_FIELDS, NO_MARKS, History, Marks, marks_of
from crawlers.importers.spool import Spool
from crawlers.importers.summary import Summary
from storage.validation import EARLIEST

# Stands for "older than anything with a date", and leaves room for something older still.
_UNDATED = EARLIEST.timestamp() + 86_400
_REFERENCES = ("comment_id", "parent_comment_id", "root_comment_id", "danmaku_id")

Flags = NDArray[np.bool_]


def _first_positions(keys: NDArray[np.int64], among: NDArray[np.int64]) -> NDArray[np.intp]:
    """Where each key first occurs among the others, or -1."""
    if not len(among):
        return np.full(len(keys), -1)
    distinct, firsts = np.unique(among, return_index=True)
    order = np.argsort(keys)  # Searching in order is several times faster.
    nearest = np.empty_like(order)
    nearest[order] = firsts.take(distinct.searchsorted(keys[order]), mode="clip")
    return np.where(among[nearest] == keys, nearest, -1)


def _is_below(marks: Marks, others: Marks) -> Flags:
    is_below: Flags = marks["like_count"] < others["like_count"]
    return is_below | (marks["reply_count"] < others["reply_count"])


@dataclass
class Comparison:
    """For each of a file's records, the observation of its key that came before it."""

    own: Marks
    # The latest one from before this file, or else this file's first, which may be itself.
    former: Marks
    is_known: Flags
    is_repeated: Flags

    @classmethod
    def of(cls, own: Marks, earlier: Marks) -> "Comparison":
        latest_first = np.argsort(earlier["observed_at"], kind="stable")[::-1]
        known = _first_positions(own["key"], earlier["key"][latest_first])
        firsts = _first_positions(own["key"], own["key"])
        is_known = known >= 0
        former = own.take(firsts)
        former[is_known] = earlier.take(latest_first[known[is_known]])
        return cls(own, former, is_known, is_known | (firsts != np.arange(len(own))))

    def differs(self, name: str) -> Flags:
        differences: Flags = self.own[name] != self.former[name]
        return differences

    def reuses_ids(self, is_elsewhere: Flags) -> bool:
        """Whether the ids that turn up in another place mostly have another text there."""
        changed_count = np.count_nonzero(is_elsewhere & self.differs("text"))
        return bool(0 < changed_count >= np.count_nonzero(is_elsewhere) / 2)


@dataclass
class Reconciled:
    """A file's chunks as they will land. With no history, they meet only one another."""

    spool: Spool
    summary: Summary
    history: History | None
    # What goes before each id to make it unique: nothing, "video" or "sheet".
    _id_scope: str | None = None
    _adopted_video: str | None = None
    _comparison: Comparison = field(init=False)

    def __post_init__(self) -> None:
        self._compare()
        found = self._comparison
        if found.reuses_ids(~found.is_known & found.differs("sheet") & ~found.differs("video")):
            self._scope_ids("sheet")
        elif found.reuses_ids(found.differs("video")):
            self._scope_ids("video")
        else:
            self._adopt_video()
        self._count()

    def chunks(self) -> Iterator[Chunk]:
        stand_in = self.summary.stand_in
        for chunk in self.spool:
            if chunk.kind in ID_FIELDS and stand_in and self._adopted_video:
                chunk.columns["video_id"] = [
                    self._adopted_video if video == stand_in.video_id else video
                    for video in chunk.columns["video_id"]
                ]
            if self._id_scope:
                self._prefix_ids(chunk)
            yield chunk

    @property
    def is_undated(self) -> bool:
        return bool(np.isnan(self._comparison.own["observed_at"]).any())

    def observation_times(self) -> NDArray[np.float64]:
        """When each record was observed, in the order of the chunks.

        A file that does not say was made after the last thing in it, and is dated no later, so
        it overwrites nothing that may be newer. Of two such files, the newer has higher counts.
        """
        own, former = self._comparison.own, self._comparison.former
        bound = max(self.spool.latest_event, _UNDATED)
        is_in_doubt = self._comparison.is_known & former["is_undated"]
        is_in_doubt &= former["observed_at"] >= bound
        has_fallen, has_risen = _is_below(own, former), _is_below(former, own)
        is_older_file = 0 < has_fallen[is_in_doubt].sum() >= has_risen[is_in_doubt].sum()
        just_before = np.minimum(bound, former["observed_at"] - 1)
        beside_former = np.where(has_fallen | is_older_file, just_before, former["observed_at"])
        guesses = np.where(is_in_doubt, beside_former, bound)
        return np.where(np.isnan(own["observed_at"]), guesses, own["observed_at"])

    def _records(self) -> Iterator[Chunk]:
        return (chunk for chunk in self.chunks() if chunk.kind in ID_FIELDS)

    def _compare(self) -> None:
        own = np.concatenate([NO_MARKS, *map(marks_of, self._records())])
        earlier = self.history.earlier(self._records(), own) if self.history else NO_MARKS
        self._comparison = Comparison.of(own, earlier)

    def _scope_ids(self, scope: str) -> None:
        self._id_scope = scope
        self._compare()
        self.summary.notes.append(
            f"Another {scope} uses the same ids for other texts, so these start with their {scope}."
        )

    def _prefix_ids(self, chunk: Chunk) -> None:
        sheet = f"{chunk.sheet}/" if self._id_scope == "sheet" else ""
        for name in chunk.columns.keys() & _REFERENCES:
            chunk.columns[name] = [
                f"{video}/{sheet}{own}" if own and not own.startswith(identity.PREFIX) else own
                for video, own in zip(chunk.columns["video_id"], chunk.columns[name], strict=True)
            ]

    def _adopt_video(self) -> None:
        """Comments known by their ids are not moved to a video that is only a file's name."""
        found, stand_in = self._comparison, self.summary.stand_in
        if not stand_in or not self.history:
            return
        is_unplaced = found.is_known & (found.own["video"] == hash(stand_in.video_id))
        videos = np.unique(found.former["video"][is_unplaced & found.differs("video")])
        if len(videos) == 1:
            self._adopted_video = self.history.video_of_hash[int(videos[0])]
            self.summary.videos.discard((stand_in.platform, stand_in.video_id))
            self.summary.videos.add((stand_in.platform, self._adopted_video))

    def _count(self) -> None:
        is_repeated = self._comparison.is_repeated[self._comparison.own["is_counted"]]
        self.summary.repeated_count = int(is_repeated.sum())
        self.summary.new_count = len(is_repeated) - self.summary.repeated_count
        self.summary.edited_count = int(self._comparison.differs("text").sum())
        if changed_count := self.summary.edited_count:
            self.summary.notes.append(
                f"{changed_count:,} repeated id(s) have another text, which is taken as an edit. "
                "If they are row numbers, undo the import and add --column comment_id=."
            )
