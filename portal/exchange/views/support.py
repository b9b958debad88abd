"""What the exchange's pages share: who may open a work or a licence, and how a change ends."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from portal.access import member_of
from portal.exchange import record, wording
from portal.exchange.deals import DealError
from portal.exchange.models import Licence, Stage, Work
from portal.mail.delivery import deliver_soon
from portal.models import Member, Status
from portal.views.paging import Page, page_of

# Under this name the launcher puts into each request a function that starts the exchange's DAG.
WAKE = "reelpulse.wake_exchange"

IN_CATALOGUE = Q(stage=Stage.LISTED, owner__status=Status.APPROVED)
_ROWS_A_PAGE = 24


def visible_work(request: HttpRequest, work_id: UUID) -> Work:
    member = member_of(request)
    seen = Q() if member.is_admin else IN_CATALOGUE | Q(owner=member)
    return get_object_or_404(Work.objects.filter(seen).select_related("owner"), pk=work_id)


def licences_of(member: Member) -> QuerySet[Licence]:
    """Those given and those taken."""
    return Licence.objects.filter(Q(licensee=member) | Q(work__owner=member)).select_related(
        "offer", "work__owner", "licensee", "swapped_for"
    )


def attempt(request: HttpRequest, deal: Callable[[], object], success: str) -> bool:
    """Make a change and send its notices, or tell the member why it cannot be made."""
    try:
        deal()
    except DealError as error:
        messages.error(request, str(error))
        return False
    messages.success(request, success)
    record.queue_notices()
    deliver_soon()
    return True


def paged(rows: QuerySet[Any], number: int | None) -> Page:
    return page_of(lambda limit, offset: list(rows[offset : offset + limit]), number, _ROWS_A_PAGE)


def show(request: HttpRequest, template: str, **values: Any) -> HttpResponse:
    values |= {"wording": wording, "record": record}
    return render(request, f"exchange/{template}.html", values)
