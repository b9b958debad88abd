"""The public danmaku, as examples. Test videos are read only by `test_lines`."""

import random
import re
import tomllib
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from ml.danmaku.examples import Examples
from ml.danmaku.pools import Pools, prepare
from ml.sentiment.recipe.corpora import COMMENTS, DANMAKU, Corpora
from storage.tables import read_texts

HERE = Path(__file__).parent
# Most comments are fine. All of them would drown the danmaku.
_SHARE_OF_GOOD_COMMENTS = 0.15


class Line(NamedTuple):
    video: str
    offset_ms: int | None
    text: str
    label: str = ""
    source: str = ""
    """Where its label came from."""


def as_examples(lines: list[Line]) -> Examples:
    videos, offsets, texts, labels, _ = zip(*lines, strict=True)
    return Examples.of(Pools.of(texts, videos, offsets), labels)


def read_lines(path: Path) -> Iterator[Line]:
    """The danmaku in a saved output of `danmaku score`, under the file's own name."""
    table = read_texts(path)
    for text, offset_ms in zip(table.texts, table.column("offset_ms"), strict=True):
        yield Line(path.stem, int(offset_ms), text)


def test_lines(corpora: Corpora) -> list[Line]:
    """Every danmaku of the test videos, 1,500 of them labelled."""
    videos = _test_videos(corpora)
    return [line for line in timed_lines(corpora) if line.video in videos]


def training_lines(corpora: Corpora, more: Iterable[Line]) -> list[Line]:
    """Every danmaku of the other videos, then comments and invented danmaku.

    `more` holds unlabelled danmaku of further videos. No text labelled for testing has a label.
    """
    videos = _test_videos(corpora)
    varied = (Line(row["video"], None, row["text"]) for row in corpora.rows("danmaku/varied"))
    real = [line for line in (*timed_lines(corpora), *varied, *more) if line.video not in videos]
    lines = [*_with_more_labels(real), *_comments(corpora, videos), *_composed(real)]
    held_out = {prepare(row["text"]) for row in corpora.rows(DANMAKU, "test")}
    return [
        line._replace(label="", source="")
        if line.label and prepare(line.text) in held_out
        else line
        for line in lines
    ]


def _test_videos(corpora: Corpora) -> set[str]:
    return {row["video"] for row in corpora.rows(DANMAKU, "test")}


def timed_lines(corpora: Corpora) -> Iterator[Line]:
    labels = {
        (row["video"], row["ms"], row["text"]): row["quality"] for row in corpora.rows(DANMAKU)
    }
    for row in (*corpora.rows("danmaku/weighted"), *corpora.rows("danmaku/one_season")):
        video = row.get("cid") or f"episode{row['episode']}"
        label = labels.pop((video, row["ms"], row["text"]), "")
        yield Line(video, int(row["ms"]), row["text"], label, label and "runs")


def _with_more_labels(lines: list[Line]) -> Iterator[Line]:
    written = (HERE / "more_labels.txt").read_text(encoding="utf-8").splitlines()
    entries = (entry.split() for entry in written if not entry.startswith("#"))
    labels = {(video, digest): label for video, label, *digests in entries for digest in digests}
    for line in lines:
        digest = blake2b(prepare(line.text).encode(), digest_size=5).hexdigest()
        label = labels.pop((line.video, digest), None)
        yield line._replace(label=label, source="more") if label else line


def _comments(corpora: Corpora, test_videos: set[str]) -> Iterator[Line]:
    """Each is alone in its pool."""
    chance = random.Random(0)
    for number, row in enumerate(corpora.rows(COMMENTS, "train")):
        label = (
            "advert" if row["advert"] == "1" else "meaningless" if row["junk"] == "1" else "keep"
        )
        is_drawn = label != "keep" or chance.random() < _SHARE_OF_GOOD_COMMENTS
        if is_drawn and row["group"] not in test_videos:
            yield Line(f"{row['group']} comment {number}", None, row["text"], label, "comments")


def _composed(real: list[Line]) -> Iterator[Line]:
    """Each is planted twice, beside a danmaku drawn at random."""
    chance = random.Random(0)
    composed = tomllib.loads((HERE / "composed.toml").read_text(encoding="utf-8"))
    for label, templates in composed.items():
        for template in templates.splitlines():
            for host in chance.sample(real, 2):
                text = re.sub("#", lambda _: str(chance.randrange(10)), template)
                yield Line(host.video, host.offset_ms, text, label, "composed")
