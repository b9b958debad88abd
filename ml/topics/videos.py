"""The text of a video, from its fields or from a row of a user's file."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from storage.errors import ReelpulseError
from storage.tables import TextTable, column_key, read_texts

# Past this, a description is mostly credits and links.
DESCRIPTION_LENGTH = 500
MAX_TAGS = 40
MAX_TEXT_LENGTH = 1_000_000

# What people call a column, the most telling first.
_CHANNEL_NAMES = (
    "channel channel_id channel_title creator_id creator_name author uploader up主 up主名称 作者"
)
_DESCRIPTION_NAMES = "description desc 简介 视频简介 描述 视频描述 content 正文 内容"
_TAGS_NAMES = "tags tag hashtags 标签 视频标签 话题"

_TAG_SEPARATOR = re.compile(r"[,，、;；|\n]")
# With none of those, Chinese tags and hashtags are set apart by spaces or slashes.
_LOOSE_TAG_SEPARATOR = re.compile(r"(?<=[\u3400-\u9fff])[\s/]+|[\s/]+(?=[#\u3400-\u9fff])")
_UNPRINTABLE = re.compile("[\0\ud800-\udfff]")
_LEAD = re.compile(r"\s*[^\n\r]{0,200}")


class Video(NamedTuple):
    """A title, a description and tags, in that order in one text."""

    text: str
    title_end: int
    description_end: int
    # Videos of one channel tell each other what is usual for it.
    channel: str | None = None


def video_of(
    title: str | None, description: str | None, tags: Sequence[str] | None, channel: str | None
) -> Video:
    title, description = title or "", description or ""
    if len(description) > DESCRIPTION_LENGTH:
        # A word that is cut in two could pass for another.
        description = description[:DESCRIPTION_LENGTH].rstrip("abcdefghijklmnopqrstuvwxyz")
    prose = f"{title}\n{description}" if description else title
    kept = [tag.strip() for tag in tags or () if tag.strip()][:MAX_TAGS]
    return Video("\n".join([prose, *kept]), len(title), len(prose), channel or None)


def plain_video(text: str, channel: str | None = None) -> Video:
    """A text as it stands. Its first line, or the start of that, serves as the title."""
    lead = _LEAD.match(text)
    return Video(text, lead.end() if lead else 0, len(text), channel or None)


def read_videos(path: Path) -> tuple[TextTable, list[Video]]:
    """A table with a text column, or else with a title and perhaps a description and tags."""
    # A character that cannot be printed is replaced, since dropping it would shift the offsets.
    table = read_texts(path, ("text", "title"), lambda cell: _UNPRINTABLE.sub("\ufffd", cell))
    channels = _column(table, _CHANNEL_NAMES)
    if is_plain(table):
        videos = list(map(plain_video, table.texts, channels))
    else:
        descriptions = _column(table, _DESCRIPTION_NAMES)
        tags = map(_tags_in, _column(table, _TAGS_NAMES))
        videos = list(map(video_of, table.column("title"), descriptions, tags, channels))
    for place, video in zip(table.places, videos, strict=True):
        if len(video.text) > MAX_TEXT_LENGTH:
            raise ReelpulseError(
                f"{path}, {place}: the text is over {MAX_TEXT_LENGTH:,} characters; split it."
            )
    return table, videos


def is_plain(table: TextTable) -> bool:
    """Beside a title, a column such as `comments` is not the text to link."""
    return "text" in map(column_key, table.columns) or not table.has("title")


def _column(table: TextTable, names: str) -> list[str]:
    columns = (table.column(name) for name in names.split() if table.has(name))
    return next(columns, [""] * len(table.rows))


def _tags_in(cell: str) -> list[str]:
    """A list may come as JSON, as Python or Postgres print one, or merely separated."""
    is_list = cell.startswith(("[", "{")) or _TAG_SEPARATOR.search(cell)
    separator = _TAG_SEPARATOR if is_list else _LOOSE_TAG_SEPARATOR
    return [tag.strip(" \"'[]{}") for tag in separator.split(cell)]
