"""An administrator's pages: who is let in, and what each member sees."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from portal import marts
from portal.access import member_of
from portal.following import follow
from portal.forms import GrantForm, PageForm, identifier_of
from portal.mail.accounts import tell_of_status
from portal.mail.subscriptions import withdraw_mail
from portal.models import FollowRequest, Grant, Member, Status
from portal.views.paging import valid
from storage.errors import ReelpulseError


def members(request: HttpRequest) -> HttpResponse:
    everyone = Member.objects.annotate(grant_count=Count("grant")).order_by("-joined_at")
    waiting = FollowRequest.objects.filter(status=Status.PENDING, member__status=Status.APPROVED)
    values = {
        "members": sorted(everyone, key=lambda member: member.status != Status.PENDING),
        "requests": waiting.select_related("member").order_by("asked_at"),
        "sends_mail": bool(settings.REELPULSE.smtp_host),
    }
    return render(request, "admin/members.html", values)


def member(request: HttpRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=member_id)
    query = valid(form := PageForm(request.GET))
    values = {
        "member": member,
        "decisions": _decisions(member_of(request), member),
        "form": form,
        "grantable": marts.rows("grantable", member, search=query["q"]),
    }
    return render(request, "admin/member.html", values)


@require_POST
@transaction.atomic
def decide(request: HttpRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(Member.objects.select_for_update(), pk=member_id)
    if (status := request.POST.get("status")) in _decisions(member_of(request), member):
        member.change(status=status)
        withdraw_mail(member)
        tell_of_status(member)
        messages.success(request, _("Saved."))
    return redirect("member", member.pk)


@require_POST
def grant(request: HttpRequest, member_id: int) -> HttpResponse:
    member, target = get_object_or_404(Member, pk=member_id), valid(GrantForm(request.POST))
    rights = {"may_correct": target.pop("may_correct")}
    Grant.objects.update_or_create(rights, member=member, **target)
    return redirect("member", member.pk)


@require_POST
@transaction.atomic
def revoke(request: HttpRequest, grant_id: int) -> HttpResponse:
    grant = get_object_or_404(Grant, pk=grant_id)
    grant.delete()
    withdraw_mail(grant.member)
    return redirect("member", grant.member.pk)


@require_POST
@transaction.atomic
def answer(request: HttpRequest, request_id: int) -> HttpResponse:
    waiting = FollowRequest.objects.filter(status=Status.PENDING).select_for_update()
    asked = get_object_or_404(waiting, pk=request_id)
    asked.status = request.POST.get("status", "")
    if asked.status not in {Status.APPROVED, Status.REFUSED}:
        raise BadRequest
    if asked.status == Status.APPROVED:
        try:
            follow(asked.member, identifier_of(request)(asked.url, is_own=asked.is_own))
        except ReelpulseError as error:
            messages.error(request, str(error))
            return redirect("members")
    asked.save()
    messages.success(request, _("Saved."))
    return redirect("members")


def _decisions(admin: Member, member: Member) -> dict[str, str]:
    """The statuses that this member can be given, each with its button's label."""
    approve, refuse = {Status.APPROVED.value: _("Approve")}, {Status.REFUSED.value: _("Refuse")}
    if member == admin:
        return {}
    if member.is_approved:
        return {Status.SUSPENDED: _("Suspend")}
    # With no mail server nobody can confirm an address, so the administrator vouches for it.
    if member.status == Status.UNCONFIRMED:
        return {} if settings.REELPULSE.smtp_host else approve
    return approve | refuse if member.status == Status.PENDING else approve
