"""Writes the record, and tells each side by mail what it did not do itself."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from portal.exchange import wording
from portal.exchange.models import Entry, Event, Licence, Offer, Stage, Work
from portal.jobs import run_all
from portal.mail.letters import Item, Letter
from portal.mail.operations import tell_admins
from portal.mail.outbox import queue
from portal.models import Mail, Member, Status, Topic

_LOOKBACK = timedelta(days=7)
_UNTOLD = (Event.UPLOADED, Event.OFFERED, Event.CLOSED, Event.KEY_RELEASED, Event.DOWNLOADED)


def note(event: Event, subject: Work | Licence, actor: Member | None = None, **facts: Any) -> None:
    work = subject if isinstance(subject, Work) else subject.work
    entry = Entry(event=event, work_id=work.pk, title=work.title, facts=facts)
    entry.owner_id, entry.owner_name = work.owner.pk, work.owner.name
    entry.actor_id = actor.pk if actor else None
    if isinstance(subject, Licence):
        entry.licence_id = subject.pk
        entry.licensee_id, entry.licensee_name = subject.licensee.pk, subject.licensee.name
    entry.save()


def terms_of(subject: Offer | Licence) -> dict[str, Any]:
    offer = subject if isinstance(subject, Offer) else subject.offer
    swapped_for = subject.swapped_for if isinstance(subject, Licence) else None
    return {
        "right": offer.right,
        "day_count": offer.day_count,
        "is_exclusive": subject.is_exclusive,
        "price": None if offer.price is None else f"{offer.price:,.2f} {offer.currency}",
        "swapped_for": swapped_for.title if swapped_for else None,
    }


def entries_of(member: Member) -> QuerySet[Entry]:
    mine = Q() if member.is_admin else Q(owner_id=member.pk) | Q(licensee_id=member.pk)
    return Entry.objects.filter(mine).order_by("-pk")


def queue_notices() -> int:
    """Queue what is due and has not been queued, and count it."""
    since = timezone.now() - _LOOKBACK
    mails = Mail.objects.filter(topic=Topic.EXCHANGE, queued_at__gt=since)
    told = set(mails.values_list("member_id", "key"))
    readers = Member.objects.filter(status=Status.APPROVED, hears_of_exchange=True).in_bulk()
    entries = Entry.objects.filter(at__gt=since).exclude(event__in=_UNTOLD).order_by("pk")
    notices = {
        f"The notice of entry {entry.pk} to member {member_id}": partial(
            queue, readers[member_id], Topic.EXCHANGE, str(entry.pk), partial(_letter, entry)
        )
        for entry in entries
        for member_id in _audience(entry)
        if member_id in readers and (member_id, str(entry.pk)) not in told
    }
    return _tell_of_held_works() + run_all(notices)


def _audience(entry: Entry) -> set[int | None]:
    if entry.event == Event.MARKED:
        return {entry.licensee_id}
    return {entry.owner_id, entry.licensee_id} - {entry.actor_id}


def _letter(entry: Entry) -> Letter:
    return Letter(
        _("%(kind)s: %(name)s") % {"kind": Event(entry.event).label, "name": entry.title},
        items=[Item(wording.parties(entry), entry.title, " · ".join(wording.details(entry)))],
        button=(_("Open Reelpulse"), page_of(entry)),
    )


def page_of(entry: Entry) -> str:
    if entry.licence_id:
        return reverse("licence", args=[entry.licence_id])
    return reverse("work", args=[entry.work_id])


def _tell_of_held_works() -> int:
    def letter(work: Work) -> Letter:
        return Letter(
            _("An upload waits for your review"),
            items=[Item(work.owner.name, work.title, _("It resembles another member’s work."))],
            button=(_("Decide"), reverse("review")),
        )

    held = Work.objects.filter(stage=Stage.HELD)
    return sum(tell_admins(f"held work {work.pk}", partial(letter, work)) for work in held)
