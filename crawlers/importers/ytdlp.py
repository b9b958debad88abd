"""Reads yt-dlp's `.info.json` as tables that have the marts' column names."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from crawlers.importers.platforms import platform_named
from storage.tables import Damage
from storage.tables.documents import Items

# Each part of a Bilibili video has its own file, with the part's title and length.
_PART_ID = re.compile(r"BV\w{10}_p\d+")
_PART_TITLE = re.compile(r" p\d{2,} .*")

_COMMENT_FIELDS = {
    "comment_id": "id",
    "parent_comment_id": "parent",
    "text": "text",
    "posted_at": "timestamp",
    "like_count": "like_count",
    "author_id": "author_id",
    "author_name": "author",
    "is_creator": "author_is_uploader",
}
_VIDEO_FIELDS = {
    "description": "description",
    "tags": "tags",
    "poster_url": "thumbnail",
    "url": "webpage_url",
    "view_count": "view_count",
    "like_count": "like_count",
    "dislike_count": "dislike_count",
    "comment_count": "comment_count",
    "share_count": "repost_count",
}


def is_info(item: Any) -> bool:
    telltales = {"extractor", "extractor_key", "webpage_url"}
    return isinstance(item, dict) and "id" in item and bool(item.keys() & telltales)


def videos(items: Items) -> Items:
    for number, info in items:
        for video in _entries([info]):
            yield number, video if isinstance(video, Damage) else _video(video)


def comments(items: Items) -> Items:
    rows = (
        _place(video) | _renamed(comment, _COMMENT_FIELDS) if isinstance(comment, dict) else None
        for video in _entries(info for _, info in items)
        if isinstance(video, dict) and isinstance(video.get("comments"), list)
        for comment in video["comments"]
    )
    return enumerate(rows, start=1)


def _entries(infos: Iterable[Any]) -> Iterator[dict[str, Any] | Damage]:
    for info in infos:
        if not isinstance(info, dict):
            yield info if isinstance(info, Damage) else Damage("not a JSON object")
        elif info.get("_type") != "playlist":
            yield info
        elif isinstance(info.get("entries"), list):
            yield from _entries(filter(None, info["entries"]))


def _place(info: dict[str, Any]) -> dict[str, Any]:
    extractor = str(info.get("extractor_key") or info.get("extractor") or "")
    platform, video_id = platform_named(extractor), str(info.get("id") or "")
    if platform == "bilibili" and video_id.isdigit() and "bangumi" in extractor.lower():
        video_id = f"ep{video_id}"  # An episode's number is no aid.
    elif platform == "acfun":
        video_id = video_id.partition("_")[0]
    return {
        "platform": platform,
        "video_id": video_id if platform else info.get("webpage_url"),
        "observed_at": info.get("epoch"),
    }


def _video(info: dict[str, Any]) -> dict[str, Any]:
    is_part = _PART_ID.fullmatch(str(info.get("id")))
    title, categories = str(info.get("title") or ""), info.get("categories")
    row = {
        **_place(info),
        **_renamed(info, _VIDEO_FIELDS),
        "title": _PART_TITLE.sub("", title) if is_part else title,
        "duration_seconds": None if is_part else info.get("duration"),
        "creator_id": info.get("channel_id") or info.get("uploader_id"),
        "creator_name": info.get("channel") or info.get("uploader"),
        "category": categories[0] if categories and isinstance(categories, list) else None,
        "published_at": info.get("timestamp") or _utc_day(info.get("upload_date")),
    }
    if not row["observed_at"]:
        del row["observed_at"]
    return row


def _utc_day(day: Any) -> str | None:
    return f"{day}T00:00Z" if day else None


def _renamed(source: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {ours: source.get(theirs) for ours, theirs in names.items()}
