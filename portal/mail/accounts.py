"""Mail about a member's own account. None repeats what a stranger typed into a form."""

import uuid
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext_lazy as _

from portal.mail.delivery import deliver_soon
from portal.mail.letters import Letter
from portal.mail.outbox import queue
from portal.models import Mail, Member, Status, Topic
from portal.wording import Words

# So that the forms cannot be used to flood somebody's mailbox.
_MOST_AN_HOUR = 5


class _ConfirmationTokens(PasswordResetTokenGenerator):
    """A link confirms the password that was chosen with it, and survives signing in."""

    key_salt = "confirm an address"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{user.pk}{user.email}{user.password}{timestamp}"


confirmation_tokens = _ConfirmationTokens()


def ask_to_confirm(member: Member) -> None:
    path = reverse("confirm", args=[member.pk, confirmation_tokens.make_token(member)])
    text = _("Confirm your address, and an administrator will look at your registration.")
    _send_link(member, _("Confirm your address"), text, path)


def offer_new_password(member: Member) -> None:
    encoded_id = urlsafe_base64_encode(str(member.pk).encode())
    path = reverse("new-password", args=[encoded_id, default_token_generator.make_token(member)])
    text = _("This address has a Reelpulse account. You can choose a new password for it.")
    _send_link(member, _("Choose a new password"), text, path)


def tell_of_status(member: Member) -> None:
    def write() -> Letter:
        button = (_("Open Reelpulse"), reverse("overview")) if member.is_approved else None
        heading, explanation = standing_of(member)
        return Letter(str(heading), [explanation], button=button)

    _send(member, write)


def standing_of(member: Member) -> tuple[Words, Words]:
    """A heading and a sentence, for mail and for the page that an applicant sees."""
    return {
        Status.UNCONFIRMED: (
            _("Confirm your address"),
            _("Follow the link in the mail that we sent you. Register again to get a new one."),
        ),
        Status.PENDING: (
            _("Waiting for approval"),
            _("An administrator will look at your registration. You will hear by mail."),
        ),
        Status.APPROVED: (
            _("Your account is approved"),
            _("Sign in to see how your videos are doing, and what viewers say about them."),
        ),
        Status.REFUSED: (
            _("Your registration was refused"),
            _("If you think that this is a mistake, ask the studio."),
        ),
        Status.SUSPENDED: (
            _("Your account is suspended"),
            _("If you think that this is a mistake, ask the studio."),
        ),
    }[Status(member.status)]


def _send_link(member: Member, heading: Words, text: Words, path: str) -> None:
    since = timezone.now() - timedelta(hours=1)
    recent = Mail.objects.filter(member=member, topic=Topic.ACCOUNT, queued_at__gt=since)
    advice = _("The link works for three days. If you did not ask for it, ignore this mail.")
    if recent.count() < _MOST_AN_HOUR:
        _send(member, lambda: Letter(str(heading), [text, advice], button=(heading, path)))


def _send(member: Member, write: Callable[[], Letter]) -> None:
    queue(member, Topic.ACCOUNT, uuid.uuid4().hex, write)
    deliver_soon()
