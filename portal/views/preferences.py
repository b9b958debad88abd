"""What a member asks for: mail, less mail, and more to follow."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from portal.access import member_of
from portal.forms import FollowForm, PreferencesForm
from portal.mail import subscriptions
from portal.mail.operations import tell_of_request
from portal.models import AlertKind, FollowRequest, Status
from portal.views.notices import notice

_MOST_WAITING_REQUESTS = 20


def preferences(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    current = model_to_dict(member) | {
        "alerts": _all_but(member.muted_alerts),
        "watched_words": "\n".join(member.watched_words),
    }
    form = PreferencesForm(request.POST or None, initial=current)
    if not member.is_admin:
        del form.fields["hears_of_operations"]
    if not form.is_valid():
        return render(request, "preferences.html", {"form": form})
    chosen = form.cleaned_data
    subscriptions.choose(member, muted_alerts=_all_but(chosen.pop("alerts")), **chosen)
    messages.success(request, _("Saved."))
    return redirect("preferences")


@login_not_required
@csrf_exempt  # A mail reader posts here by itself (RFC 8058). The signed token is the proof.
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    member, topic = subscriptions.subscription_of(token)
    if request.method != "POST":
        return render(request, "accounts/unsubscribe.html", {"topic": topic})
    subscriptions.unsubscribe(member, topic)
    text = _("You will get no more of this mail. You can turn it on again in your settings.")
    return notice(request, _("Unsubscribed"), text)


def follow(request: HttpRequest) -> HttpResponse:
    member, form = member_of(request), FollowForm(request)
    requests = FollowRequest.objects.filter(member=member).order_by("-asked_at")
    if form.is_valid() and requests.filter(status=Status.PENDING).count() >= _MOST_WAITING_REQUESTS:
        form.add_error(None, _("Wait until your earlier requests are answered."))
    if not form.is_valid():
        return render(request, "follow.html", {"form": form, "requests": requests[:100]})
    with transaction.atomic():
        # An answered request can be made again.
        requests.filter(url=form.cleaned_data["url"]).exclude(status=Status.PENDING).delete()
        asked = requests.get_or_create(
            form.cleaned_data, member=member, url=form.cleaned_data["url"]
        )[0]
        tell_of_request(asked)
    messages.success(request, _("Asked. An administrator will decide."))
    return redirect("follow")


def _all_but(kinds: list[str]) -> list[str]:
    return [kind for kind in AlertKind.values if kind not in kinds]
