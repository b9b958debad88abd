"""What a user can tell the importer, where a file does not say it."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum


class Kind(StrEnum):
    """What a table's rows are."""

    COMMENTS = "comments"
    DANMAKU = "danmaku"
    VIDEOS = "videos"


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """Each of these wins over what the file says."""

    platform: str | None = None
    video: str | None = None
    kind: Kind | None = None
    # From a field to the name of its column, or to "" for none.
    columns: dict[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    # The day on which the file was made.
    as_of: date | None = None
