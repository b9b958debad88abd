"""Asking for a licence, deciding on one, and the record."""

from functools import partial
from uuid import UUID

from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import Case, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from portal.access import member_of
from portal.exchange import deals
from portal.exchange.forms import RequestForm
from portal.exchange.models import Entry, Offer, Right, State, Work
from portal.exchange.record import entries_of
from portal.exchange.views.support import IN_CATALOGUE, WAKE, attempt, licences_of, paged, show
from portal.forms import PageForm
from portal.views.paging import valid

_DEEDS = {
    "accept": deals.accept,
    "refuse": deals.refuse,
    "revoke": deals.revoke,
    "withdraw": deals.withdraw,
}


def licences(request: HttpRequest) -> HttpResponse:
    urgency = Case(When(state=State.REQUESTED, then=0), When(state=State.ACTIVE, then=1), default=2)
    ordered = licences_of(member_of(request)).order_by(urgency, "-requested_at")
    return show(request, "licences", page=paged(ordered, _page_number(request)))


def licence(request: HttpRequest, licence_id: UUID) -> HttpResponse:
    member = member_of(request)
    entries = entries_of(member).filter(licence_id=licence_id)
    if shown := licences_of(member).filter(pk=licence_id).first():
        return show(request, "licence", licence=shown, page=paged(entries, _page_number(request)))
    # Its lines are all that is left once the other side's account is deleted.
    if not entries.exists():
        raise Http404
    return _lines(request, entries)


def record(request: HttpRequest) -> HttpResponse:
    return _lines(request, entries_of(member_of(request)))


@require_POST
def ask(request: HttpRequest, offer_id: int) -> HttpResponse:
    member = member_of(request)
    offer = get_object_or_404(Offer, pk=offer_id, work__in=Work.objects.filter(IN_CATALOGUE))
    asking = partial(deals.request, offer, member, **valid(RequestForm(member, request.POST)))
    attempt(request, asking, _("Asked. The owner will decide."))
    return redirect("work", offer.work.pk)


@require_POST
def settle(request: HttpRequest, licence_id: UUID) -> HttpResponse:
    member = member_of(request)
    settled = get_object_or_404(licences_of(member), pk=licence_id)
    if (deed := request.POST.get("deed", "")) not in _DEEDS:
        raise BadRequest
    if member != (settled.licensee if deed == "withdraw" else settled.work.owner):
        raise PermissionDenied
    is_done = attempt(request, partial(_DEEDS[deed], settled), _("Saved."))
    if is_done and deed == "accept" and settled.offer.right == Right.DOWNLOAD:
        request.META[WAKE]()
    return redirect("licence", settled.pk)


def _lines(request: HttpRequest, entries: QuerySet[Entry]) -> HttpResponse:
    page = paged(entries, _page_number(request))
    works = Work.objects.filter(pk__in=[entry.work_id for entry in page.rows])
    return show(request, "record", page=page, work_ids=set(works.values_list("pk", flat=True)))


def _page_number(request: HttpRequest) -> int | None:
    number: int | None = valid(PageForm(request.GET))["page"]
    return number
