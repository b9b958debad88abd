"""Alerts and digests: what the marts have to tell each member."""

from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from portal import marts
from portal.comments import Selection
from portal.events import Event, record_new_events
from portal.jobs import run_all
from portal.links import link
from portal.mail.letters import Item, Letter
from portal.mail.outbox import queue
from portal.models import AlertKind, Digest, Member, Status, Topic
from portal.overview import overview_of

_MOST_ITEMS = 30
_QUOTE_COUNT = 3
# Until noon, a scheduled run may still add to the day before.
_LATEST_CLOSING = timedelta(hours=12)


def queue_results(now: datetime) -> int:
    """Queue whatever is due and has not been queued, and count it."""
    member_ids = Member.objects.filter(status=Status.APPROVED).values_list("pk", flat=True)
    return run_all({f"The mail of member {pk}": partial(_queue_for, pk, now) for pk in member_ids})


@transaction.atomic
def _queue_for(member_id: int, now: datetime) -> int:
    """An event is recorded with its mail or not at all, and by one process at a time."""
    member = Member.objects.filter(pk=member_id, status=Status.APPROVED).select_for_update().first()
    return _queue_alerts(member, now) + _queue_digest(member, now) if member else 0


def _queue_alerts(member: Member, now: datetime) -> bool:
    found = record_new_events(member, now)
    events = [event for event in found.values() if event.kind not in member.muted_alerts]
    if not events:
        return False
    # A common word must not crowd a removed video out of the mail.
    events.sort(key=lambda event: event.kind == AlertKind.WORD)
    return queue(member, Topic.ALERTS, str(max(found)), lambda: _alerts_letter(member, events))


def _alerts_letter(member: Member, events: list[Event]) -> Letter:
    """One mail for all of a night's events, since noisy alerts get ignored."""
    subject = _("%(kind)s: %(name)s") % {"kind": events[0].kind.label, "name": events[0].name}
    if len(events) > 1:
        subject = _("%(count)s alerts · %(first)s") % {"count": len(events), "first": subject}
    shortened = _("The first %(count)s are shown.") % {"count": _MOST_ITEMS}
    return Letter(
        subject,
        [shortened] if len(events) > _MOST_ITEMS else [],
        items=[_item(member, event) for event in events[:_MOST_ITEMS]],
        button=(_("Open Reelpulse"), link("overview")),
    )


def _item(member: Member, event: Event) -> Item:
    comments = Selection(member=member, **marts.keys_of(event), **event.evidence)
    quotes = comments.page(_QUOTE_COUNT) if event.evidence else []
    return Item(str(event.kind.label), event.name, event.sentence, event.link, quotes)


def _queue_digest(member: Member, now: datetime) -> bool:
    if member.digest == Digest.OFF:
        return False
    days = {"today": timezone.localdate(now), "open_day": timezone.localdate(now - _LATEST_CLOSING)}
    day = marts.rows("closed_day", member, **days)[0].day
    if day is None:
        return False
    # The morning that closes a Sunday is the first of its week.
    key = f"{day + timedelta(days=1):%G-W%V}" if member.digest == Digest.WEEKLY else str(day)
    return queue(
        member,
        Topic.DIGEST,
        key,
        lambda: Letter(
            _("Your videos up to %(day)s") % {"day": day},
            overview=overview_of(member),
            button=(_("Open Reelpulse"), link("overview")),
        ),
    )
