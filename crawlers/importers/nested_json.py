"""Flattens JSON whose comments sit inside an envelope, a video or one another."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from crawlers.importers.options import Kind
from crawlers.importers.vocabulary import KNOWN_NAMES, RANKS
from storage.tables import column_key
from storage.tables.documents import Items, unwrapped

MAX_DEPTH = 20

_COMMENT_NAMES = RANKS[Kind.COMMENTS]
_LIST_KEYS = (
    *("data", "items", "top_replies", "comments", "replies", "reply_comment", "sub_comments"),
    *("children", "danmaku", "danmakus"),
)
# Other names for a list of comments, as column keys.
_LIST_NAME = re.compile(r".*(repl(y|ies)|comments?|回复|评论|弹幕)(list|列表)?")
_VIDEO_KEY = re.compile(r"BV1\w{9}|av\d+|\d{9,}|https?://.+")
_NESTED_TYPES: frozenset[type] = frozenset([dict, list])


def is_nested(items: Items) -> bool:
    return any(
        isinstance(item, dict) and not _NESTED_TYPES.isdisjoint(map(type, item.values()))
        for _, item in items
    )


def flattened(items: Items, keeps_numbers: bool) -> Items:
    """A row for each comment, with keys such as "user.uid", and its video's and parent's ids."""
    own_numbers = count(1)
    for number, item in items:
        for row in _rows(item, {}, MAX_DEPTH):
            yield number if keeps_numbers else next(own_numbers), row


def _rows(item: Any, inherited: dict[str, Any], depth: int) -> Iterator[Any]:
    if not isinstance(item, dict) or not depth:
        yield inherited | {"text": item} if isinstance(item, str) else item
        return
    row = _flat(item)
    keys = {column_key(name): name for name in row}

    def named(field: str) -> list[str]:
        ranks = _COMMENT_NAMES[field]
        return [keys[key] for key in sorted(keys.keys() & ranks, key=ranks.__getitem__)]

    children = [
        child for name in item if _holds_comments(item, name) for child in _listed(item[name])
    ]
    # An envelope's "message" is its status.
    has_text = any(isinstance(row[name], str) for name in named("text")) and "data" not in item
    if not has_text and not children and not named("video_id"):
        children = _unnamed_children(item)
    if has_text or not children:
        yield {**inherited, **row}
    passed_on = inherited | {
        name: row[name]
        for field in ("video_id", "platform", "observed_at")
        for name in named(field)
    }
    if not has_text and not named("video_id") and item.keys() >= {"id", "title"}:
        passed_on["video_id"] = item["id"]
    if has_text and named("comment_id") and not named("parent_comment_id"):
        passed_on["parent_comment_id"] = row[named("comment_id")[0]]
    for child in children:
        yield from _rows(child, passed_on, depth - 1)


def _holds_comments(item: dict[str, Any], name: str) -> bool:
    kind = type(item[name])
    if name in _LIST_KEYS:
        return kind in _NESTED_TYPES
    return kind is list and bool(_LIST_NAME.fullmatch(column_key(name)))


def _unnamed_children(envelope: dict[str, Any]) -> list[Any]:
    """Every list whose objects are like the longest one's, as in {"BV1...": [...], ...}."""
    if not (longest := unwrapped(envelope)):
        return []
    children: list[Any] = []
    for name, value in envelope.items():
        if (rows := unwrapped(value)) and (
            rows is longest or len(rows[0].keys() & longest[0]) * 2 > len(longest[0])
        ):
            children += [{"video_id": name, "items": rows}] if _VIDEO_KEY.fullmatch(name) else rows
    return children or longest


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if isinstance(value, dict) else []


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for name, value in item.items():
        if _holds_comments(item, name):
            continue
        if isinstance(value, dict):
            row |= {
                f"{name}.{inner}": cell
                for inner, cell in value.items()
                if type(cell) not in _NESTED_TYPES and column_key(name + inner) in KNOWN_NAMES
            }
        else:
            row[name] = value
    return row
