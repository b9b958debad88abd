"""The catalogue, uploading, a work's page, and the review of held works."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.db.models import Prefetch, Q, QuerySet
from django.forms import Form, model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from portal.access import member_of
from portal.exchange import deals, uploads, wording
from portal.exchange.forms import OfferForm, RequestForm, UploadForm, WorkForm
from portal.exchange.intake import Fault
from portal.exchange.models import OPEN, Offer, Stage, Work, live_licences
from portal.exchange.published import copies_of, figures_of
from portal.exchange.views.support import (
    IN_CATALOGUE,
    WAKE,
    attempt,
    licences_of,
    paged,
    show,
    visible_work,
)
from portal.forms import PageForm
from portal.views.notices import notice
from portal.views.paging import valid

# A body this many times over the limit is not even read.
_HOPELESS = 4


def catalogue(request: HttpRequest) -> HttpResponse:
    return _listing(request, Work.objects.filter(IN_CATALOGUE), "exchange")


def mine(request: HttpRequest) -> HttpResponse:
    works = Work.objects.filter(owner=member_of(request)).exclude(stage=Stage.REMOVED)
    return _listing(request, works, "my-works")


@csrf_exempt  # Checked below: here it would read the body before the receiver is in place.
def upload(request: HttpRequest) -> HttpResponse:
    if uploads.excess_of(request) > _HOPELESS:
        return notice(request, _("That did not work"), wording.fault(Fault.TOO_HEAVY), 413)
    request.upload_handlers = [receiver := uploads.Receiver(request)]
    return _upload(request, receiver.is_over_limit)


@csrf_protect
def _upload(request: HttpRequest, is_over_limit: bool) -> HttpResponse:
    member = member_of(request)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(member, *posted, is_over_limit=is_over_limit)
    if not form.is_valid():
        return show(request, "upload", form=form)
    uploaded = uploads.store(member, **form.cleaned_data)
    request.META[WAKE]()
    return redirect("work", uploaded.pk)


def work(request: HttpRequest, work_id: UUID) -> HttpResponse:
    return _work_page(request, visible_work(request, work_id), OfferForm())


def edit(request: HttpRequest, work_id: UUID) -> HttpResponse:
    own = _own_work(request, work_id)
    form = WorkForm(own.owner, request.POST or None, initial=model_to_dict(own))
    if not form.is_valid():
        return show(request, "edit", work=own, form=form)
    own.change(**form.cleaned_data)
    messages.success(request, _("Saved."))
    return redirect("work", own.pk)


def offer(request: HttpRequest, work_id: UUID) -> HttpResponse:
    own, form = _own_work(request, work_id), OfferForm(request.POST or None)
    if not form.is_valid():
        return _work_page(request, own, form)
    attempt(request, partial(deals.make_offer, own, **form.cleaned_data), _("Offered."))
    return redirect("work", own.pk)


@require_POST
def close_offer(request: HttpRequest, offer_id: int) -> HttpResponse:
    closed = get_object_or_404(Offer, pk=offer_id, work__owner=member_of(request))
    attempt(request, partial(deals.close_offer, closed), _("The offer was withdrawn."))
    return redirect("work", closed.work.pk)


@require_POST
def remove(request: HttpRequest, work_id: UUID) -> HttpResponse:
    member = member_of(request)
    removed = visible_work(request, work_id) if member.is_admin else _own_work(request, work_id)
    attempt(request, partial(deals.remove, removed, member), _("The work was removed."))
    return redirect("my-works" if removed.owner == member else "review")


def review(request: HttpRequest) -> HttpResponse:
    held = Work.objects.filter(stage=Stage.HELD).select_related("owner", "resembles__owner")
    page = paged(held.order_by("uploaded_at"), valid(PageForm(request.GET))["page"])
    return show(request, "review", page=page)


@require_POST
def release(request: HttpRequest, work_id: UUID) -> HttpResponse:
    held = visible_work(request, work_id)
    decide = deals.turn_down if "refuse" in request.POST else deals.release
    attempt(request, partial(decide, held, member_of(request)), _("Saved."))
    return redirect("review")


def _own_work(request: HttpRequest, work_id: UUID) -> Work:
    return get_object_or_404(Work, pk=work_id, owner=member_of(request))


def _listing(request: HttpRequest, works: QuerySet[Work], tab: str) -> HttpResponse:
    query = valid(form := PageForm(request.GET))
    for word in query["q"].split():
        fields = ("title", "description", "owner__name")
        works = works.filter(Q(*((f"{name}__icontains", word) for name in fields), _connector=Q.OR))
    offers = Prefetch("offers", Offer.objects.filter(is_open=True).order_by("price"))
    works = works.select_related("owner").prefetch_related(offers).order_by("-uploaded_at")
    page = paged(works, query["page"])
    figures = {listed.pk: figures_of(listed) for listed in page.rows}
    return show(request, "catalogue", tab=tab, form=form, page=page, figures=figures)


def _work_page(request: HttpRequest, shown: Work, offer_form: Form) -> HttpResponse:
    member = member_of(request)
    is_owner = shown.owner == member
    offers = Offer.objects.filter(work=shown, is_open=True).order_by("pk")
    licences = licences_of(member).filter(work=shown, state__in=OPEN).order_by("-requested_at")
    return show(
        request,
        "work",
        work=shown,
        is_owner=is_owner,
        figures=figures_of(shown),
        offers={each: RequestForm(member, auto_id=f"offer{each.pk}_%s") for each in offers},
        offer_form=offer_form,
        licences=[licence for licence in licences if licence.standing in OPEN],
        exclusive=live_licences().filter(work__in=shown.with_twins(), is_exclusive=True).first(),
        sightings=copies_of(shown) if is_owner else [],
    )
