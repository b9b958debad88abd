"""Links the warehouse's channels, and writes their topics."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from psycopg2.extensions import cursor

from ml.topics.candidates import read
from ml.topics.categories import Categories
from ml.topics.examples import Example
from ml.topics.filtering import TopicFilter, load_filter, own_filter_file
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker
from ml.topics.ranking import rank
from ml.topics.stage import CHANNEL_VIDEOS
from ml.topics.versions import shipped_version
from ml.topics.videos import Video, video_of
from storage.bulk import copy_rows, refresh_statistics
from storage.settings import Settings

# Members are offered this many of the candidates that did not pass.
SUGGESTION_COUNT = 5

_CHANNELS_AT_ONCE = 2000
_CHOSEN = "(platform, channel) in (select * from unnest(%s::text[], %s::text[]))"


def link_channels(
    work: cursor, settings: Settings, channels: list[Any], version: str, basis: str | None
) -> str:
    folder = settings.folder("topics")
    linker = Linker(Knowledge(folder))
    topic_filter = _current_filter(work, folder, linker, basis)
    video_count = covered_count = 0
    for first in range(0, len(channels), _CHANNELS_AT_ONCE):
        chosen = _as_arrays(channels[first : first + _CHANNELS_AT_ONCE])
        rows, videos = _videos(work, chosen)
        stored = []
        rankings = rank(read(linker, videos), topic_filter, settings.topic_precision)
        for row, ranked in zip(rows, rankings, strict=True):
            passed_count = sum(topic.has_passed for topic in ranked)
            covered_count += bool(passed_count)
            kept = ranked[: passed_count + SUGGESTION_COUNT]
            stored += [(row.platform, row.video_id, row.channel, *topic) for topic in kept]
        work.execute(
            f"insert into raw.topic_channels select *, %s from channels where {_CHOSEN}",
            [version, *chosen],
        )
        columns = ["platform", "video_id", "channel", "qid", "score", "has_passed"]
        copy_rows(work, "topic_candidates", columns, stored)
        refresh_statistics(work, "raw.topic_candidates", len(stored))
        video_count += len(rows)
    _describe_topics(work, linker.knowledge)
    return f"Linked {video_count:,} videos; {covered_count:,} of them have a topic."


def _as_arrays(channels: Sequence[Any]) -> list[list[str]]:
    return [[row.platform for row in channels], [row.channel for row in channels]]


def _videos(work: cursor, chosen: list[list[str]]) -> tuple[list[Any], list[Video]]:
    work.execute(f"select * from {CHANNEL_VIDEOS} as videos where {_CHOSEN}", chosen)
    rows: list[Any] = work.fetchall()
    return rows, [
        video_of(row.title, row.description, row.tags, f"{row.platform} {row.channel}")
        for row in rows
    ]


def _current_filter(work: cursor, folder: Path, linker: Linker, basis: str | None) -> TopicFilter:
    """The filter that has learned from every verdict. `topics link` then uses it too."""
    if basis is None:
        own_filter_file(folder).unlink(missing_ok=True)
    elif load_filter(folder).basis != basis:
        from ml.topics.training import train_with_verdicts

        trained = train_with_verdicts(_verdicts(work, linker))
        trained.trained_by, trained.basis = shipped_version(), basis
        trained.save(own_filter_file(folder))
    return load_filter(folder)


def _verdicts(work: cursor, linker: Linker) -> list[Example]:
    work.execute(f"""
        select platform, channel, video_id, qid, is_central
        from app.topic_verdicts inner join {CHANNEL_VIDEOS} as videos using (platform, video_id)
        order by platform, video_id, qid
    """)
    verdicts = work.fetchall()
    rows, videos = _videos(work, _as_arrays(verdicts))
    candidates = {
        (row.platform, row.video_id): reading.candidates
        for row, reading in zip(rows, read(linker, videos), strict=True)
    }
    return [
        Example(qid, measures, is_central, f"{platform} {video_id}")
        for platform, _, video_id, qid, is_central in verdicts
        if (measures := candidates[platform, video_id].get(qid))
    ]


def _describe_topics(work: cursor, knowledge: Knowledge) -> None:
    """Name what is new. A confirmed topic that the knowledge has lost keeps its old name."""
    work.execute(
        """
        select qid from raw.topic_candidates union select qid from app.topic_verdicts
        except select qid from raw.topics where version = %s
        """,
        [version := f"{shipped_version()} {knowledge.version}"],
    )
    categories = Categories(knowledge)
    rows = [
        (*knowledge.describe(number), *categories.of(qid), version)
        for (qid,) in work.fetchall()
        if (number := knowledge.number_of(qid))
    ]
    work.execute("delete from raw.topics where qid = any(%s)", [[row[0] for row in rows]])
    columns = ["qid", "label_en", "label_zh", "description", "category", "category_zh", "version"]
    copy_rows(work, "topics", columns, rows)
    refresh_statistics(work, "raw.topics", len(rows))
