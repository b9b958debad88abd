"""Finds the events that a member has not been told of, and puts each into a sentence."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from ml.text.terms import query_words
from portal import marts
from portal.links import link
from portal.marts import Row
from portal.models import Alert, AlertKind, Member
from portal.wording import OUTCOMES
from reports.rendering import percent, whole

# Older events are history, such as an import of last year's comments.
_LOOKBACK = timedelta(days=7)
# For this long after an alert, another of its kind on the same video is the same event.
_EPISODES = {
    AlertKind.SURGE: timedelta(days=3),
    AlertKind.BREAKOUT: timedelta(days=28),
    AlertKind.COVERAGE: timedelta(days=7),
}
_SEVERAL_A_DAY = {AlertKind.WORD, AlertKind.COPY}
# How a fact is written, unless it is a count.
_WRITERS: dict[str, Callable[[Any], object]] = {
    "share": percent,
    "usual_share": percent,
    "outcome": OUTCOMES.get,
    **dict.fromkeys(("word", "copy", "title", "creator"), str),
}


@dataclass(frozen=True)
class Event:
    kind: AlertKind
    platform: str
    video_id: str
    # The video's, or else the platform's.
    name: str
    day: date
    facts: dict[str, Any]

    @property
    def sentence(self) -> str:
        written = {name: _WRITERS.get(name, whole)(value) for name, value in self.facts.items()}
        return _sentences()[self.kind] % {"day": self.day, **written}

    @property
    def evidence(self) -> dict[str, Any]:
        """The filters that find its comments, if it has any."""
        day = {"since": self.day, "until": self.day}
        if self.kind == AlertKind.WORD:
            return day | {"q": self.facts["word"]}
        return day | {"sentiment": "negative"} if self.kind == AlertKind.SURGE else {}

    @property
    def link(self) -> str:
        if not self.video_id:
            return link("videos")
        if self.kind == AlertKind.COPY:
            return link("copies", self)
        return link("comments" if self.evidence else "video", self, **self.evidence)


def recent_events(member: Member) -> list[Event]:
    return [
        Event(
            AlertKind(row.kind),
            row.platform,
            row.video_id,
            row.name or row.platform,
            row.day,
            json.loads(row.facts),
        )
        for row in marts.rows("alerts", member)
    ]


def record_new_events(member: Member, now: datetime) -> dict[int, Event]:
    """The new events, by their alerts' ids. Call it in the transaction that queues their mail."""
    events = {}
    for kind, row in _candidates(member, now):
        facts = vars(row)
        place = {name: facts.pop(name) for name in ("platform", "video_id")}
        day = facts.pop("day")
        # A day's comments can arrive over two nights, so a word's count is part of its event.
        identity = [*place.values(), str(day), facts if kind in _SEVERAL_A_DAY else None]
        key = hashlib.sha256(json.dumps(identity).encode()).hexdigest()
        told = Alert.objects.filter(member=member, kind=kind)
        if episode := _EPISODES.get(kind):
            told = told.filter(day__gte=day - episode, **place)
        elif kind == AlertKind.WORD:
            # A count falls when comments turn out to be spam, which is no news.
            as_many = {"facts__word": facts["word"], "facts__count__gte": facts["count"]}
            told = told.filter(day=day, **as_many, **place)
        elif kind == AlertKind.COPY:
            told = told.filter(facts__copy=facts["copy"], **place)
        else:
            told = told.filter(key=key)
        if not told.exists():
            alert = told.create(member=member, kind=kind, key=key, day=day, facts=facts, **place)
            videos = marts.rows("video", member, **place)
            name = videos[0].name if videos else place["platform"]
            events[alert.pk] = Event(kind, name=name, day=day, facts=facts, **place)
    return events


def _candidates(member: Member, now: datetime) -> Iterator[tuple[AlertKind, Row]]:
    window = {"now": now, "since": timezone.localdate(now) - _LOOKBACK}
    searches = [{"word": word, "words": query_words(word)} for word in member.watched_words]
    for kind in AlertKind:
        for search in searches if kind == AlertKind.WORD else [{}]:
            for row in marts.rows(f"events/{kind}", member, **window, **search):
                yield kind, row


def _sentences() -> dict[AlertKind, str]:
    return {
        AlertKind.SURGE: _(
            "On %(day)s, %(share)s of %(count)s comments were negative, "
            "against %(usual_share)s in the week before."
        ),
        AlertKind.BREAKOUT: _(
            "On %(day)s it gained %(gain)s views. "
            "The creator’s videos usually gain %(usual_gain)s at that age."
        ),
        AlertKind.WORD: _("Comments that mention “%(word)s” on %(day)s: %(count)s."),
        AlertKind.REMOVED: _("On %(day)s the site said that this video is gone."),
        AlertKind.COVERAGE: _("On %(day)s its comments could not be read: %(outcome)s."),
        AlertKind.COPY: _(
            "“%(title)s” by %(creator)s shares footage with this video. Its views: %(views)s."
        ),
        AlertKind.STALE: _(
            "Nothing has been collected since %(day)s, so your numbers are out of date."
        ),
    }
