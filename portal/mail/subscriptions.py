"""One-click unsubscribing, by a signed link that needs no sign-in."""

from typing import Any

from django.core.signing import BadSignature, Signer
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from portal.models import Alert, AlertKind, Digest, Mail, Member, Topic

_SALT = "unsubscribe"
_SILENCE: dict[str, dict[str, Any]] = {
    Topic.ALERTS: {"muted_alerts": AlertKind.values},
    Topic.DIGEST: {"digest": Digest.OFF},
    Topic.EXCHANGE: {"hears_of_exchange": False},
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
    choose(member, **_SILENCE[topic])


@transaction.atomic
def choose(member: Member, **choices: Any) -> None:
    """Save a member's settings, and withdraw the mail that was written under other ones."""
    changed = {name for name, value in choices.items() if value != getattr(member, name)}
    member.change(**choices)
    if topics := [Topic(topic) for topic, silence in _SILENCE.items() if changed & silence.keys()]:
        withdraw_mail(member, *topics)


@transaction.atomic
def withdraw_mail(member: Member, *topics: Topic) -> None:
    """Drop what waits in the outbox, or all but account mail. What is still due is written anew."""
    # The locks wait for mail that is being written or sent.
    Member.objects.select_for_update().get(pk=member.pk)
    mails = Mail.objects.filter(member=member, topic__in=topics or list(_SILENCE))
    # A mail of alerts has the id of its last one as its key.
    last_ids = [int(key) for key in mails.filter(topic=Topic.ALERTS).values_list("key", flat=True)]
    for mail in mails.filter(sent_at=None).only("topic", "key").select_for_update():
        if mail.topic == Topic.ALERTS:
            previous_id = max((last for last in last_ids if last < int(mail.key)), default=0)
            Alert.objects.filter(member=member, pk__gt=previous_id, pk__lte=mail.key).delete()
        mail.delete()
