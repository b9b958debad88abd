"""Pages that only say something."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from portal.wording import Words


def notice(request: HttpRequest, heading: Words, text: Words, status: int = 200) -> HttpResponse:
    values = {"heading": heading, "text": text, "is_fault": status >= 500}
    return render(request, "notice.html", values, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("Part of the address or the form is not valid. Go back and try again.")
    return notice(request, _("That did not work"), text, 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return notice(request, _("Not allowed"), _("Your account cannot do this."), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("This page does not exist, or has not been shared with you.")
    return notice(request, _("Not found"), text, 404)


def server_error(request: HttpRequest) -> HttpResponse:
    text = _("The fault is ours. Try again in a few minutes.")
    return notice(request, _("That did not work"), text, 500)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = _("The form has expired. Go back, reload the page and try again.")
    return notice(request, _("That did not work"), text, 403)


def locked_out(request: HttpRequest, *details: object) -> HttpResponse:
    return notice(request, _("Too many attempts"), _("Wait 15 minutes, then try again."), 429)
