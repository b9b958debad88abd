"""Every change to an offer or a licence, made with its entry in the record or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from portal.exchange.models import (
    OPEN,
    Event,
    Licence,
    Offer,
    Stage,
    State,
    Work,
    live_licences,
)
from portal.exchange.record import note, terms_of
from portal.models import Member
from storage.errors import ReelpulseError

REQUEST_LIFE = timedelta(days=30)
_MOST_OPEN_OFFERS = 10
# Each is a mail to somebody, so withdrawn ones count.
_MOST_REQUESTS_A_DAY = 50


class DealError(ReelpulseError):
    """Its message is in the member's language."""


@contextmanager
def one_at_a_time(*rows: Work | Offer | Licence) -> Iterator[None]:
    """Hold the exchange's one lock, with these rows as they are under it.

    A swap or a removal touches several works, and people make few deals a second.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("select pg_advisory_xact_lock(hashtext('reelpulse exchange'))")
        _expire()
        for row in rows:
            row.refresh_from_db()
        yield


def expire() -> None:
    """Note what has run out. Keys are refused by the clock, without waiting for this."""
    with one_at_a_time():
        pass


def make_offer(work: Work, **terms: Any) -> Offer:
    with one_at_a_time(work):
        _require(work.stage == Stage.LISTED, _("This work is not in the catalogue."))
        offers = Offer.objects.filter(work=work, is_open=True)
        _require(not offers.filter(**terms).exists(), _("These terms are on offer already."))
        _require(offers.count() < _MOST_OPEN_OFFERS, _("Withdraw one of your offers first."))
        offer = Offer.objects.create(work=work, **terms)
        note(Event.OFFERED, work, work.owner, terms=terms_of(offer))
    return offer


def close_offer(offer: Offer) -> None:
    """Licences that it has led to run on."""
    with one_at_a_time(offer):
        _require(offer.is_open, _("The offer was withdrawn."))
        offer.change(is_open=False)
        note(Event.CLOSED, offer.work, offer.work.owner, terms=terms_of(offer))
        _end_all(Licence.objects.filter(offer=offer, state=State.REQUESTED), "closed")


def request(offer: Offer, member: Member, swapped_for: Work | None, remark: str) -> Licence:
    with one_at_a_time(offer):
        _require(offer.is_open, _("The offer was withdrawn."))
        _require(offer.work.owner != member, _("This is your own work."))
        theirs = Licence.objects.filter(licensee=member)
        _require(
            not theirs.filter(offer=offer, work=offer.work, state__in=OPEN).exists(),
            _("You have asked for this licence already."),
        )
        recent = theirs.filter(requested_at__gt=timezone.now() - timedelta(days=1))
        _require(recent.count() < _MOST_REQUESTS_A_DAY, _("That is enough requests for one day."))
        licence = Licence(offer=offer, work=offer.work, licensee=member, note=remark)
        licence.is_exclusive, licence.ends_at = offer.is_exclusive, timezone.now() + REQUEST_LIFE
        if offer.price is None:
            mine = Work.objects.filter(owner=member, stage=Stage.LISTED)
            licence.swapped_for = mine.filter(pk=swapped_for.pk).first() if swapped_for else None
            _require(licence.swapped_for is not None, _("Choose one of your works to swap."))
        _require_grantable(licence)
        licence.save()
        note(Event.REQUESTED, licence, member, terms=terms_of(licence), note=remark)
    return licence


def accept(licence: Licence) -> None:
    with one_at_a_time(licence):
        _require_waiting(licence)
        _require(licence.licensee.is_approved, _("This member’s account is suspended."))
        ends_at = timezone.now() + timedelta(days=licence.offer.day_count)
        for half in _require_grantable(licence):
            half.state, half.ends_at = State.ACTIVE, ends_at
            half.save()
            facts = {"terms": terms_of(half), "until": ends_at.isoformat()}
            note(Event.ACCEPTED, half, licence.work.owner, **facts)
        if licence.is_exclusive:
            works = licence.work.with_twins()
            rivals = Licence.objects.filter(work__in=works, state=State.REQUESTED)
            _end_all(rivals.exclude(licensee=licence.licensee), "exclusive")


def refuse(licence: Licence) -> None:
    with one_at_a_time(licence):
        _require_waiting(licence)
        _end(licence, State.REFUSED, licence.work.owner)


def withdraw(licence: Licence) -> None:
    with one_at_a_time(licence):
        _require_waiting(licence)
        _end(licence, State.WITHDRAWN, licence.licensee)


def revoke(licence: Licence) -> None:
    """Nobody keeps their half of a swap while taking back the other."""
    with one_at_a_time(licence):
        _require(licence.state == State.ACTIVE, _("This licence is not in force."))
        _end(licence, State.REVOKED, licence.work.owner)
        if licence.swapped_for:
            halves = {"work": licence.swapped_for, "swapped_for": licence.work}
            _end_all(Licence.objects.filter(offer=licence.offer, **halves), "swap")


def release(work: Work, admin: Member) -> None:
    """List a work that was held."""
    with one_at_a_time(work):
        _require(work.stage == Stage.HELD, _("This has been decided already."))
        work.change(stage=Stage.LISTED)
        note(Event.LISTED, work, admin)


def turn_down(work: Work, admin: Member) -> None:
    """Remove a work that was held, unless another administrator has listed it meanwhile."""
    with one_at_a_time(work):
        _require(work.stage == Stage.HELD, _("This has been decided already."))
        remove(work, admin)


def remove(work: Work, actor: Member | None) -> None:
    """Delete a work's files, and end every deal that it is part of."""
    with one_at_a_time(work):
        _require(work.stage != Stage.REMOVED, _("This has been decided already."))
        cause = {"cause": "duplicate"} if work.stage == Stage.HELD and actor != work.owner else {}
        work.change(stage=Stage.REMOVED)
        Offer.objects.filter(work=work).update(is_open=False)
        note(Event.REMOVED, work, actor, **cause)
        _end_all(Licence.objects.filter(Q(work=work) | Q(swapped_for=work)), "removed")
        transaction.on_commit(work.files.remove)


def delete_account(member: Member) -> int:
    """Its deals end in the record, which the other sides keep. Count the licences that end."""
    with one_at_a_time():
        theirs = Licence.objects.filter(Q(licensee=member) | Q(work__owner=member))
        ended_count = theirs.filter(state=State.ACTIVE).count()
        _end_all(theirs, "left")
        for work in Work.objects.filter(owner=member).exclude(stage=Stage.REMOVED):
            remove(work, None)
        member.delete()
    return ended_count


def use(licence: Licence, event: Event) -> bool:
    """Note that a key or a copy goes out, if the licence is live. A revoking waits, or wins."""
    with transaction.atomic():
        if is_live := bool(live_licences().filter(pk=licence.pk).select_for_update()):
            note(event, licence, licence.licensee)
    return is_live


def _require_grantable(licence: Licence) -> list[Licence]:
    """The licence and, in a swap, its other half, if no exclusive right stands in their way."""
    halves = [licence]
    if licence.swapped_for:
        works = {"work": licence.swapped_for, "swapped_for": licence.work}
        owner = licence.work.owner
        halves.append(Licence(offer=licence.offer, licensee=owner, is_exclusive=False, **works))
    for half in halves:
        live = Licence.objects.filter(work__in=half.work.with_twins(), state=State.ACTIVE)
        others = ~Q(licensee=half.licensee)
        # Not even its holder gets a second exclusive licence on one work.
        rivals = others | Q(work=half.work) if half.is_exclusive else others
        named = {"title": half.work.title}
        _require(
            not live.filter(rivals, is_exclusive=True).exists(),
            _("“%(title)s” is under an exclusive licence.") % named,
        )
        _require(
            not (half.is_exclusive and live.filter(others).exists()),
            _("“%(title)s” cannot be exclusive while others hold licences.") % named,
        )
    return halves


def _expire() -> None:
    for licence in Licence.objects.filter(state__in=OPEN, ends_at__lte=timezone.now()):
        event = Event.EXPIRED if licence.state == State.ACTIVE else Event.LAPSED
        licence.change(state=State.EXPIRED)
        note(event, licence, until=licence.ends_at.isoformat())


def _end_all(licences: QuerySet[Licence], cause: str) -> None:
    for licence in licences.filter(state__in=OPEN):
        state = State.REVOKED if licence.state == State.ACTIVE else State.REFUSED
        _end(licence, state, None, cause=cause)


def _end(licence: Licence, state: State, actor: Member | None, **facts: str) -> None:
    licence.change(state=state, ends_at=timezone.now())
    note(Event(state), licence, actor, **facts)


def _require_waiting(licence: Licence) -> None:
    _require(licence.state == State.REQUESTED, _("This has been decided already."))


def _require(is_met: bool, message: str) -> None:
    if not is_met:
        raise DealError(message)
