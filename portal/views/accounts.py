"""Registering, confirming an address, and passwords."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.hashers import make_password
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from portal.access import approval_not_required, member_of
from portal.forms import ConfirmationForm, ForgottenPasswordForm, RegistrationForm
from portal.mail import accounts as mail
from portal.mail.operations import tell_of_applicant
from portal.models import Member, Status
from portal.views.notices import locked_out, notice

# Of those that nobody confirms. More than this is a robot, using the site to send mail.
_MOST_REGISTRATIONS = 20
_REGISTRATION_WINDOW = timedelta(minutes=15)
_UNCONFIRMED_LIFE = timedelta(days=30)


class NewPasswordView(SuccessMessageMixin, PasswordResetConfirmView):  # type: ignore[type-arg]
    template_name = "accounts/new_password.html"
    success_url = reverse_lazy("sign-in")
    success_message = gettext_lazy("Saved.")


class ChangePasswordView(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "password.html"
    success_url = reverse_lazy("preferences")
    success_message = NewPasswordView.success_message


@login_not_required
def register(request: HttpRequest) -> HttpResponse:
    form = RegistrationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/register.html", {"form": form})
    _forget_unconfirmed()
    since = timezone.now() - _REGISTRATION_WINDOW
    recent = Member.objects.filter(status=Status.UNCONFIRMED, joined_at__gt=since)
    if recent.count() >= _MOST_REGISTRATIONS:
        return locked_out(request)
    details = form.cleaned_data | {
        "password": make_password(form.cleaned_data["password"]),
        "language": translation.get_language(),
    }
    with transaction.atomic():
        members = Member.objects.select_for_update()
        member, is_new = members.get_or_create(details, email=details["email"])
        # With no mail server, no link would prove that a second password is the owner's.
        may_start_again = member.status == Status.UNCONFIRMED and settings.REELPULSE.smtp_host
        # The page is the same either way, so it tells nobody which addresses have an account.
        if is_new or may_start_again:
            member.change(**details)
            mail.ask_to_confirm(member)
        else:
            mail.offer_new_password(member)
    return redirect("mail-sent")


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = ForgottenPasswordForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/forgotten.html", {"form": form})
    for member in Member.objects.filter(email=form.cleaned_data["email"]):
        mail.offer_new_password(member)
    return redirect("mail-sent")


@login_not_required
def mail_sent(request: HttpRequest) -> HttpResponse:
    if not settings.REELPULSE.smtp_host:
        text = _("This site sends no mail yet. Tell the studio, which can let you in by hand.")
        return notice(request, _("Ask the studio"), text)
    return notice(request, _("Check your mail"), _("A link is on its way. Follow it to go on."))


@login_not_required
def confirm(request: HttpRequest, member_id: int, token: str) -> HttpResponse:
    member = Member.objects.filter(pk=member_id).first()
    if member is None or not mail.confirmation_tokens.check_token(member, token):
        text = _("Register again to get a new one.")
        return notice(request, _("This link has expired"), text, 404)
    if member.status == Status.UNCONFIRMED:
        if not (form := ConfirmationForm(request, member)).is_valid():
            return render(request, "accounts/confirm.html", {"form": form})
        member.change(status=Status.PENDING)
        tell_of_applicant(member)
    return notice(request, *mail.standing_of(member))


@approval_not_required
def standing(request: HttpRequest) -> HttpResponse:
    if (member := member_of(request)).is_approved:
        return redirect("overview")
    return notice(request, *mail.standing_of(member))


def _forget_unconfirmed() -> None:
    """Robots register all year. With no mail server, an applicant waits for an administrator."""
    if settings.REELPULSE.smtp_host:
        since = timezone.now() - _UNCONFIRMED_LIFE
        old = Member.objects.filter(status=Status.UNCONFIRMED, joined_at__lt=since)
        old.exclude(mail__queued_at__gt=since).delete()
