"""Puts a table's comments on the sample site."""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from crawlers.sample_site.model import Creator, SampleComment, SampleVideo

TABLE_CREATOR = Creator(7000, "评论表")


def read_rows(table: Path) -> list[dict[str, str]]:
    """A gzipped TSV with id, parent_id (0 at the top), episode, text, unix, likes and user."""
    with gzip.open(table, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def videos_from_rows(rows: Iterable[Mapping[str, str]]) -> list[SampleVideo]:
    """One video an episode.

    The site shows a reply only inside a thread, so a row whose parent is missing from the table
    hangs under its episode's first thread, and keeps its parent's id.
    """
    episodes: defaultdict[int, list[Mapping[str, str]]] = defaultdict(list)
    for row in rows:
        episodes[int(row["episode"])].append(row)
    users: dict[str, int] = {}
    return [_video(episode, its_rows, users) for episode, its_rows in episodes.items()]


def _video(episode: int, rows: list[Mapping[str, str]], users: dict[str, int]) -> SampleVideo:
    parents = {int(row["id"]): int(row["parent_id"]) for row in rows}
    first_thread = next(rpid for rpid, parent in parents.items() if not parent)

    def root_of(rpid: int) -> int:
        while parents.get(rpid):
            rpid = parents[rpid]
        return rpid if rpid in parents else first_thread

    comments = [
        SampleComment(
            rpid=int(row["id"]),
            text=row["text"],
            user=users.setdefault(row["user"], 10_000 + len(users)),
            posted=int(row["unix"]),
            root=root_of(parent) if (parent := int(row["parent_id"])) else 0,
            parent=parent,
            likes=int(row["likes"]),
        )
        for row in rows
    ]
    return SampleVideo(
        aid=episode,
        title=f"第{episode}集",
        creator=TABLE_CREATOR,
        posted=min(comment.posted for comment in comments),
        comments=comments,
    )
