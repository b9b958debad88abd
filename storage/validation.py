"""Says why a record may not enter the warehouse."""

from datetime import UTC, datetime, timedelta

from storage.masking import storable
from storage.records import Comment, Counters, Coverage, Danmaku, Media, Record, Video

MAX_ID_LENGTH = 500
MAX_TEXT_LENGTH = 1_000_000
MAX_COUNT = 10**15

# No video site is older. An earlier time is a zero or a count that was read as a time.
EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
# Allows for a wrong clock or time zone.
CLOCK_SLACK = timedelta(days=2)

_IDS = ("platform", "video_id", "comment_id", "danmaku_id", "run_id")
_REFERENCES = ("parent_comment_id", "root_comment_id", "creator_id", "part_id")
_MEASURES = ("duration_seconds", "offset_ms", "part")


class Validator:
    """Checks records of one type, by the naming rules that all record types share."""

    def __init__(self, record_type: type[Record], landed_at: datetime) -> None:
        fields = record_type.__struct_fields__
        self._ids = [name for name in fields if name in _IDS]
        self._references = [name for name in fields if name in _REFERENCES]
        self._counts = [name for name in fields if name.endswith("_count") or name in _MEASURES]
        self._times = [name for name in fields if name.endswith("_at")]
        # Not the time of loading, so that a replay refuses the same rows.
        self._latest = landed_at + CLOCK_SLACK

    def fault(self, record: Record) -> str | None:
        for name in self._ids:
            if not 0 < len(getattr(record, name)) <= MAX_ID_LENGTH:
                return f"{name} is empty or longer than {MAX_ID_LENGTH} characters"
        for name in self._references:
            if len(getattr(record, name) or "") > MAX_ID_LENGTH:
                return f"{name} is longer than {MAX_ID_LENGTH} characters"
        for name in self._counts:
            if not 0 <= (getattr(record, name) or 0) <= MAX_COUNT:
                return f"{name} is negative or impossibly large"
        for name in self._times:
            if (moment := getattr(record, name)) is None:
                continue
            if moment.tzinfo is None:
                return f"{name} has no time zone"
            if not EARLIEST <= moment <= self._latest:
                return f"{name} is before {EARLIEST.year} or in the future"
        if isinstance(record, Comment | Danmaku) and not _is_readable(record.text):
            return f"text is empty or longer than {MAX_TEXT_LENGTH:,} characters"
        return None


def _is_readable(text: str) -> bool:
    return len(text) <= MAX_TEXT_LENGTH and bool(storable(text))


def validators(landed_at: datetime) -> dict[type[Record], Validator]:
    record_types = (Video, Counters, Comment, Danmaku, Coverage, Media)
    return {kind: Validator(kind, landed_at) for kind in record_types}
