"""One-click unsubscribing, by a signed link that needs no sign-in."""

from typing import Any

from django.core.signing import BadSignature, Signer
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from portal.models import AlertKind, Digest, Mail, Member, Topic

_SALT = "unsubscribe"
_SILENCE: dict[str, dict[str, Any]] = {
    Topic.ALERTS: {"muted_alerts": AlertKind.values},
    Topic.DIGEST: {"digest": Digest.OFF},
    Topic.OPERATIONS: {"hears_of_operations": False},
}


def unsubscribe_path(member: Member, topic: str) -> str | None:
    if topic not in _SILENCE:
        return None
    return reverse("unsubscribe", args=[Signer(salt=_SALT).sign(f"{member.pk}.{topic}")])


def subscription_of(token: str) -> tuple[Member, Topic]:
    try:
        member_id, topic = Signer(salt=_SALT).unsign(token).split(".")
    except BadSignature:
        raise Http404 from None
    return get_object_or_404(Member, pk=member_id), Topic(topic)


def unsubscribe(member: Member, topic: Topic) -> None:
    member.change(**_SILENCE[topic])
    withdraw_mail(member, topic)


def withdraw_mail(member: Member, *topics: Topic) -> None:
    """Drop what still waits in the outbox. With no topic, that is all but account mail."""
    Mail.objects.filter(member=member, sent_at=None, topic__in=topics or list(_SILENCE)).delete()
