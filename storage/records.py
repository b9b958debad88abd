"""The one record model that every crawler and importer yields.

Keys are (platform, id), as text. Times carry a zone. What a source does not give is None, never 0.
"""

from datetime import date, datetime
from enum import StrEnum
from typing import Literal

from msgspec import Struct

# From this mode up a danmaku is a program or an animation, and its text is code.
FIRST_SCRIPT_MODE = 7
# An id this short may be a row number, which another sheet uses for another comment.
ROW_NUMBER_LENGTH = 7
LARGEST_CLIP_BYTES = 4 << 30

MediaKind = Literal["clip", "poster"]


class Outcome(StrEnum):
    """How the crawl of one video ended."""

    COMPLETE = "complete"
    CAPPED = "capped"
    LOGIN_REQUIRED = "login_required"
    ROBOTS_DISALLOWED = "robots_disallowed"
    BLOCKED = "blocked"
    CLOSED = "closed"
    GONE = "gone"
    UNPARSEABLE = "unparseable"


class MediaProblem(StrEnum):
    """Why a clip or a poster could not be had, or could not be read to its end."""

    MISSING = "missing"
    NOT_FETCHED = "not_fetched"
    EMPTY = "empty"
    UNREADABLE = "unreadable"
    AUDIO_ONLY = "audio_only"
    TRUNCATED = "truncated"
    TOO_LARGE = "too_large"
    TOO_SLOW = "too_slow"


class Observation(Struct, kw_only=True, gc=False):
    """What a source said about a video at one moment. The latest observation wins."""

    platform: str
    video_id: str
    observed_at: datetime


class Video(Observation, kw_only=True):
    creator_id: str | None = None
    creator_name: str | None = None
    title: str | None = None
    description: str | None = None
    duration_seconds: int | None = None
    director: str | None = None
    cast_names: list[str] | None = None
    category: str | None = None
    tags: list[str] | None = None
    poster_url: str | None = None
    published_at: datetime | None = None
    url: str | None = None
    # The site's own id for each part, in order. A danmaku file names only that id.
    part_ids: list[str] | None = None


class Counters(Observation, kw_only=True):
    # Left out, it is the night of the crawl, or else the day of the observation.
    snapshot_date: date | None = None
    view_count: int | None = None
    like_count: int | None = None
    dislike_count: int | None = None
    comment_count: int | None = None
    danmaku_count: int | None = None
    favourite_count: int | None = None
    coin_count: int | None = None
    share_count: int | None = None
    score: float | None = None


class Comment(Observation, kw_only=True):
    comment_id: str
    text: str
    # None at the top of a thread.
    parent_comment_id: str | None = None
    root_comment_id: str | None = None
    author_key: str | None = None
    is_creator: bool | None = None
    posted_at: datetime | None = None
    like_count: int | None = None
    reply_count: int | None = None


class Danmaku(Observation, kw_only=True):
    danmaku_id: str
    text: str
    part: int | None = None
    # Once a video lists this among its `part_ids`, the danmaku moves to that video and part.
    part_id: str | None = None
    offset_ms: int | None = None
    sent_at: datetime | None = None
    author_key: str | None = None
    mode: int | None = None
    weight: int | None = None


class Coverage(Observation, kw_only=True):
    """What one run collected of a video's comments. The run's latest word on a video wins."""

    run_id: str
    outcome: Outcome
    fetched_count: int | None = None
    advertised_count: int | None = None
    detail: str | None = None


class Media(Observation, kw_only=True):
    """A video's file in the media store, or else the problem that kept it out."""

    kind: MediaKind
    digest: str | None = None
    byte_count: int | None = None
    problem: MediaProblem | None = None
    detail: str | None = None


class Refusal(Struct, kw_only=True):
    """A row that could not become a record. It goes to quarantine, so `content` is masked."""

    reason: str
    content: str | None = None


Record = Video | Counters | Comment | Danmaku | Coverage | Media
