"""Turns a block of rows into masked records: comments, danmaku, or videos and their counters."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from crawlers.counts import parse_count
from crawlers.importers import values
from crawlers.importers.blocks import Block, Chunk
from crawlers.importers.fields import FieldReader
from crawlers.importers.layout import LONGEST_VIDEO_SECONDS
from crawlers.importers.options import Kind
from crawlers.importers.platforms import VideoKey
from crawlers.importers.vocabulary import MILLISECOND_NAMES, SECOND_NAMES
from storage.errors import ReelpulseError
from storage.records import Counters, Observation, Video

Columns = dict[str, list[Any]]

_KEY_FIELDS = Observation.__struct_fields__
_VIDEO_FIELDS = [name for name in Video.__struct_fields__ if name not in _KEY_FIELDS]
_COUNTER_FIELDS = [
    name for name in Counters.__struct_fields__ if name.endswith(("_count", "score"))
]
# Counts that a site hides, and that its exports give as 0.
_HIDDEN_COUNTS = {"view_count": {"douyin"}, "dislike_count": {"bilibili", "douyin"}}
_WHOLE_NUMBER = re.compile(r"\d{1,11}")
_WHOLE_MINUTES = re.compile(r"\d+:\d\d:00")


def convert(reader: FieldReader, block: Block) -> Iterator[Chunk]:
    converters = {Kind.COMMENTS: _comments, Kind.DANMAKU: _danmaku, Kind.VIDEOS: _videos}
    return converters[reader.layout.kind](reader, block)


def _place(reader: FieldReader, block: Block, videos: list[VideoKey]) -> Columns:
    return {
        "platform": [video.platform for video in videos],
        "video_id": [video.video_id for video in videos],
        **reader.observed(block),
    }


def _speech(reader: FieldReader, block: Block, videos: list[VideoKey], id_field: str) -> Columns:
    """What comments and danmaku have in common."""
    texts = reader.texts(block, "text")
    block.require(list(map(str.strip, texts)), "the text is empty")
    ids = reader.read(block, id_field)
    given = list(filter(None, ids))
    if len(given) > 2 and values.looks_rounded(given):
        block.require([not one for one in ids], f"{id_field} {values.ROUNDED_ID}")
    return {
        id_field: ids,
        "text": texts,
        **_place(reader, block, videos),
        "author_key": reader.author_keys(block, videos),
    }


def _comments(reader: FieldReader, block: Block) -> Iterator[Chunk]:
    columns = _speech(reader, block, reader.videos(block), "comment_id")
    columns["text"] = [text.strip(" ") for text in columns["text"]]
    columns |= reader.read_all(block, "posted_at", "like_count", "reply_count", "is_creator")
    columns |= _threads(reader, block, columns)
    if "reply_text" in reader.layout.fields:
        columns["reply_text"] = [text.strip() for text in reader.texts(block, "reply_text")]
    comments = Chunk("import.comments", block.accepted(columns))
    _fill_ids(reader, comments, "comment_id", "posted_at", "parent_comment_id")
    replies = _replies(reader, comments) if "reply_text" in columns else None
    yield comments
    if replies:
        yield replies


def _threads(reader: FieldReader, block: Block, columns: Columns) -> Columns:
    ids = columns["comment_id"]
    parents, roots = reader.read(block, "parent_comment_id"), reader.read(block, "root_comment_id")
    if "youtube" in columns["platform"]:  # A reply's id is "root.reply".
        roots = [
            root or (own.partition(".")[0] if own and platform == "youtube" else None)
            for own, root, platform in zip(ids, roots, columns["platform"], strict=True)
        ]
    if not any(parents) and not any(roots):
        return {}
    roots = [None if root == own else root for own, root in zip(ids, roots, strict=True)]
    parents = [
        (parent != own and parent) or root
        for own, parent, root in zip(ids, parents, roots, strict=True)
    ]
    return {"parent_comment_id": parents, "root_comment_id": roots}


def _fill_ids(reader: FieldReader, chunk: Chunk, id_field: str, *fact_fields: str) -> None:
    """The first of `fact_fields` is the row's time."""
    ids = chunk.columns[id_field]
    if all(ids):
        return
    names = ("platform", "video_id", "author_key", *fact_fields)
    facts = zip(*map(chunk.column, names), strict=True)
    rows = zip(chunk.columns["text"], chunk.column("reply_text"), facts, strict=True)
    has_replies_beside = "reply_text" in chunk.columns
    assign, zone = reader.context.stable_ids.assign, reader.context.zone
    for index, (text, reply, fact) in enumerate(rows):
        if ids[index]:
            continue
        author, moment = fact[2:4]
        # One person does not write one text twice in a minute, though they might in a day.
        is_timed = author and moment and not _is_midnight(moment, zone)
        # Such a sheet repeats a comment on the row of each of its replies.
        is_repeated = has_replies_beside and (author or reply)
        ids[index] = assign(text, fact, bool(is_timed or is_repeated))


def _is_midnight(moment: float, zone: ZoneInfo) -> bool:
    is_quarter_hour = moment % 900 == 0  # Every zone's midnight is one, and this is quick to see.
    return is_quarter_hour and datetime.fromtimestamp(moment, zone).time() == time()


def _replies(reader: FieldReader, comments: Chunk) -> Chunk:
    """Take out the replies that a sheet keeps in a column beside their comments."""
    texts = comments.columns.pop("reply_text")
    rows = [index for index, text in enumerate(texts) if text]
    columns = {name: [comments.column(name)[index] for index in rows] for name in _KEY_FIELDS}
    columns["text"] = [texts[index] for index in rows]
    columns["parent_comment_id"] = [comments.columns["comment_id"][index] for index in rows]
    columns["comment_id"] = [None] * len(rows)
    replies = Chunk("import.comments", columns)
    _fill_ids(reader, replies, "comment_id", "posted_at", "parent_comment_id")
    return replies


def _danmaku(reader: FieldReader, block: Block) -> Iterator[Chunk]:
    videos = reader.videos(block)
    columns = _speech(reader, block, videos, "danmaku_id")
    columns |= reader.read_all(block, "sent_at", "part_id", "mode", "weight")
    parts = zip(reader.read(block, "part"), videos, strict=True)
    columns["part"] = [part or video.part for part, video in parts]
    if "offset_ms" in reader.layout.fields:
        columns["offset_ms"] = reader.read(block, "offset_ms", _offset_parser(reader))
    chunk = Chunk("import.danmaku", block.accepted(columns))
    _fill_ids(reader, chunk, "danmaku_id", "sent_at", "offset_ms", "part")
    yield chunk


def _offset_parser(reader: FieldReader) -> Callable[[str], int | None]:
    column = reader.layout.fields["offset_ms"]
    is_whole = all(map(_WHOLE_NUMBER.fullmatch, column.examples))
    if column.key.endswith(("ms", "毫秒")):
        return parse_count
    # Bilibili counts milliseconds, but some tools keep its name for the column and divide.
    if is_whole and column.key in MILLISECOND_NAMES.split():
        return parse_count
    # Excel takes a typed 1:58 for an hour and 58 minutes.
    if len(set(column.examples)) > 2 and all(map(_WHOLE_MINUTES.fullmatch, column.examples)):
        return lambda text: _milliseconds(text[:-3] if _WHOLE_MINUTES.fullmatch(text) else text)
    # In a sheet sorted by position, the examples all come from the video's first moments.
    numbers = map(int, filter(_WHOLE_NUMBER.fullmatch, column.cells))
    is_too_long = is_whole and max(numbers, default=0) > LONGEST_VIDEO_SECONDS
    if is_too_long and column.key not in SECOND_NAMES.split():
        return parse_count
    return _milliseconds


def _milliseconds(text: str) -> int | None:
    seconds = values.parse_seconds(text)
    return None if seconds is None else round(seconds * 1000)


def _whole_seconds(text: str) -> int | None:
    seconds = values.parse_seconds(text)
    return None if seconds is None else round(seconds)


def _videos(reader: FieldReader, block: Block) -> Iterator[Chunk]:
    if "video_id" in reader.layout.fields:
        block.require(list(map(values.tidy, reader.cells(block, "video_id"))), "video_id is empty")
    place = _place(reader, block, reader.videos(block))
    facts = {
        name: reader.read(block, name, _whole_seconds if name == "duration_seconds" else None)
        for name in _VIDEO_FIELDS
        if name in reader.layout.fields
    }
    counters = _counters(reader, block, place, is_optional=bool(facts))
    if facts or not counters:
        yield Chunk("import.videos", block.accepted(place | facts), is_counted=not counters)
    if counters:
        yield Chunk("import.counters", block.accepted(counters))


def _counters(reader: FieldReader, block: Block, place: Columns, *, is_optional: bool) -> Columns:
    if not reader.layout.fields.keys() & _COUNTER_FIELDS:
        return {}
    if "observed_at" not in place and "snapshot_date" not in reader.layout.fields:
        problem = "nothing says on which day the counts were read: add --as-of YYYY-MM-DD."
        if not is_optional:
            raise ReelpulseError(problem)
        reader.context.notes["counters"] = f"Only the videos' details were read, as {problem}"
        return {}
    counts = reader.read_all(block, *_COUNTER_FIELDS)
    for name in counts.keys() & _HIDDEN_COUNTS:
        counts[name] = [
            None if count == 0 and platform in _HIDDEN_COUNTS[name] else count
            for count, platform in zip(counts[name], place["platform"], strict=True)
        ]
    stated = reader.read(block, "snapshot_date")
    observed = place.get("observed_at", stated)
    days = [day or moment for day, moment in zip(stated, observed, strict=True)]
    block.require(days, "the counts have no date")
    zone = reader.context.zone
    return {
        **place,
        **counts,
        "observed_at": [moment or day for moment, day in zip(observed, days, strict=True)],
        "snapshot_date": [day and str(datetime.fromtimestamp(day, zone).date()) for day in days],
    }
