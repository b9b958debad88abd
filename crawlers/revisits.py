"""When a video is worth another visit, and when its threads are worth another sweep."""

from datetime import date, timedelta
from hashlib import sha256

from crawlers.memory import History
from crawlers.web.sessions import session_for
from storage.records import Counters, Outcome
from storage.settings import Settings
from storage.watchlist import Source

# (age in days below which it applies, nights between visits)
_INTERVALS = ((30, 1), (90, 3), (365, 7))
LONGEST_INTERVAL = 30
# A video that gains this share of its views or comments in a day is visited nightly at any age.
ACTIVE_GROWTH = 0.01
# An unchanged count can hide one comment added and one removed, so it only postpones a sweep.
QUIET_SWEEP_FACTOR = 4

_UNFINISHED = {None, Outcome.BLOCKED, Outcome.UNPARSEABLE}


def rights_of(settings: Settings, source: Source) -> str:
    if session := session_for(settings, source):
        # By its content, because each worker has a copy.
        return f"session {sha256(session.read_bytes()).hexdigest()[:8]}"
    return "authorised" if source.is_authorised else ""


def is_due(history: History | None, settings: Settings, source: Source, day: date) -> bool:
    if history is None or history.due_on is None:
        return True
    # New rights may open more. Having none, as when a video turns up as related, cannot.
    if rights_of(settings, source) not in {"", history.rights}:
        return True
    if history.is_cut_by_depth and settings.reply_depth > history.swept_depth:
        return True
    # A video that is watched by name has its counters read every night.
    return history.due_on <= day or (source.kind == "video" and history.visited_on != day)


def next_visit(history: History, settings: Settings, day: date) -> date:
    is_behind = history.outcome is Outcome.CAPPED and _has_backlog(history, day)
    # Such as for want of an API key, which may come at any time.
    is_shut_out = history.outcome is Outcome.LOGIN_REQUIRED and history.counted_on != day
    if history.outcome in _UNFINISHED or is_behind or is_shut_out:
        return day
    due_on = day + timedelta(days=_interval(history, day))
    if history.swept_on and history.swept_count != history.comment_count:
        sweep_on = history.swept_on + timedelta(days=settings.reread_nights)
        return min(due_on, max(sweep_on, day + timedelta(days=1)))
    return due_on


def _has_backlog(history: History, day: date) -> bool:
    return (
        history.counted_on != day
        or history.swept_on is None
        or history.read_count != history.comment_count
        or bool(history.unread)
        or history.has_gaps
        or history.has_unread_danmaku
    )


def _interval(history: History, day: date) -> int:
    if history.is_active:
        return 1
    born_on = history.published_at.date() if history.published_at else history.found_on
    age = (day - born_on).days
    return next((nights for below, nights in _INTERVALS if age < below), LONGEST_INTERVAL)


def note_counters(history: History, counters: Counters, day: date) -> None:
    if history.counted_on is None:
        # Growth takes two readings.
        history.is_active = True
    elif days := (day - history.counted_on).days:
        history.is_active = any(
            before is not None and now is not None and now - before > ACTIVE_GROWTH * before * days
            for before, now in (
                (history.view_count, counters.view_count),
                (history.comment_count, counters.comment_count),
            )
        )
    history.counted_on = day
    history.view_count, history.comment_count = counters.view_count, counters.comment_count


def is_sweep_due(history: History, settings: Settings, day: date) -> bool:
    if history.swept_on is None:
        return history.newest_at is None
    if history.has_gaps or (history.is_cut_by_depth and settings.reply_depth > history.swept_depth):
        return True
    is_quiet = history.comment_count is not None and history.comment_count == history.swept_count
    nights = settings.reread_nights * (QUIET_SWEEP_FACTOR if is_quiet else 1)
    return (day - history.swept_on).days >= nights
