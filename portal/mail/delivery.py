"""Sends what waits in the outbox. A mail leaves it only when the server has accepted it."""

import base64
import logging
import smtplib
import threading
from datetime import timedelta
from email.header import Header
from email.mime.image import MIMEImage
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.core.mail.backends.smtp import EmailBackend
from django.db import connections, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from portal.links import absolute
from portal.mail import MOST_REFUSALS
from portal.mail.subscriptions import unsubscribe_path
from portal.models import Mail, Topic
from storage.errors import StoreUnavailableError
from storage.settings import Settings

log = logging.getLogger(__name__)

# After this its links have expired and its news is old.
_SHELF_LIFE = timedelta(days=7)
# After this a digest gives way to a later one.
_DIGEST_SHELF_LIFE = timedelta(hours=12)


class MailServerError(StoreUnavailableError):
    """Like a database that is down: worth a retry."""


def deliver() -> int:
    """Send all that waits, oldest first, and count it. With no server set, it goes on waiting."""
    _drop_stale()
    if not settings.REELPULSE.smtp_host:
        return 0
    waiting = Mail.objects.filter(sent_at=None, refusal_count__lt=MOST_REFUSALS)
    if not (mail_ids := list(waiting.order_by("queued_at").values_list("pk", flat=True))):
        return 0
    try:
        with _server(settings.REELPULSE) as server:
            return sum(_send(server, mail_id) for mail_id in mail_ids)
    except OSError as error:  # Which every SMTP error is, too.
        waiting.update(last_error=str(error))
        raise MailServerError(
            f"The mail server failed ({error}): check smtp_host. The mail waits in the outbox."
        ) from None


def retry_refused() -> None:
    Mail.objects.filter(sent_at=None).update(refusal_count=0)


def deliver_soon() -> None:
    """Send without keeping a page waiting, or letting its speed tell who has an account."""
    if settings.REELPULSE.smtp_host:
        transaction.on_commit(threading.Thread(target=_deliver_aside).start)


def _drop_stale() -> None:
    now = timezone.now()
    later = Mail.objects.filter(
        member=OuterRef("member"), topic=Topic.DIGEST, queued_at__gt=OuterRef("queued_at")
    )
    is_replaced = Q(Exists(later), topic=Topic.DIGEST, queued_at__lt=now - _DIGEST_SHELF_LIFE)
    stale = Mail.objects.filter(is_replaced | Q(queued_at__lt=now - _SHELF_LIFE), sent_at=None)
    _close(stale, "It went stale, and was never sent.")


def _close(mails: QuerySet[Mail], last_error: str = "") -> None:
    """Its links and its viewers' words are kept no longer than needed."""
    mails.update(sent_at=timezone.now(), text="", html="", pictures=[], last_error=last_error)


def _deliver_aside() -> None:
    try:
        deliver()
    except MailServerError as error:
        log.warning("%s", error)
    finally:
        connections.close_all()


def _server(home: Settings) -> EmailBackend:
    return EmailBackend(
        host=home.smtp_host,
        port=home.smtp_port,
        username=home.smtp_user,
        password=home.smtp_password.get_secret_value() if home.smtp_password else None,
        use_tls=home.smtp_security == "starttls",
        use_ssl=home.smtp_security == "tls",
        timeout=30,
    )


@transaction.atomic
def _send(server: EmailBackend, mail_id: UUID) -> bool:
    # The row stays locked while it is sent, so two senders never both take it.
    row = Mail.objects.filter(pk=mail_id, sent_at=None)
    if (mail := row.select_for_update(skip_locked=True).first()) is None:
        return False
    try:
        server.send_messages([_message(mail)])
    except smtplib.SMTPRecipientsRefused as error:
        code, reason = next(iter(error.recipients.values()))
    except smtplib.SMTPDataError as error:
        code, reason = error.smtp_code, error.smtp_error  # type: ignore[assignment]
    except ValueError as error:  # An address that cannot be written must hold back no other.
        row.update(last_error=f"An address cannot be used ({error})")
        return False
    else:
        _close(row)
        return True
    row.update(
        refusal_count=mail.refusal_count + (code >= 500),
        last_error=f"{code} {reason.decode(errors='replace')}",
    )
    return False


def _message(mail: Mail) -> EmailMultiAlternatives:
    # The same id each time, so that a mailbox can drop a copy sent twice across a crash.
    headers = {"Message-ID": f"<{mail.pk}@reelpulse>", "Auto-Submitted": "auto-generated"}
    if path := unsubscribe_path(mail.member, mail.topic):
        headers["List-Unsubscribe"] = f"<{absolute(path)}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    # Always encoded, or a reader would decode a title that looks like an encoded word.
    subject = Header(mail.subject, "utf-8").encode(linesep="")
    message = EmailMultiAlternatives(
        subject, mail.text, settings.REELPULSE.sender, [mail.member.email], headers=headers
    )
    message.attach_alternative(mail.html, "text/html")
    message.mixed_subtype = "related"  # type: ignore[attr-defined]
    for number, png in enumerate(mail.pictures):
        picture = MIMEImage(base64.b64decode(png), "png")
        picture["Content-ID"] = f"<chart{number}@reelpulse>"
        picture.add_header("Content-Disposition", "inline", filename=f"chart{number}.png")
        message.attach(picture)
    return message
