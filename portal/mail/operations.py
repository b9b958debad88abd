"""Tells the administrators what needs them: failed runs, held batches, and people who wait."""

import hashlib
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from portal.links import link
from portal.mail.delivery import deliver_soon
from portal.mail.letters import Item, Letter
from portal.mail.outbox import queue
from portal.models import FollowRequest, Member, Status, Topic
from storage.connections import select

_LOOKBACK = timedelta(days=7)


def queue_failures(now: datetime) -> int:
    """Read the runs' own books, which only the warehouse's owner may, and count the mail queued."""
    failures = select(
        settings.REELPULSE,
        """
        select distinct failed_at::date as day, task, cause from raw.run_failures
        where failed_at > %s order by day
        """,
        [now - _LOOKBACK],
    )
    batches = select(
        settings.REELPULSE,
        "select batch_id, held_by_gate, held_because from raw.batches where status = 'held'",
    )
    # A fault that lasts is told once a day, however often it is met.
    return sum(
        tell_admins(hashlib.sha256(str(tuple(row)).encode()).hexdigest(), partial(write, row))
        for write, rows in ((_failure_letter, failures), (_held_letter, batches))
        for row in rows
    )


def tell_of_applicant(applicant: Member) -> None:
    tell_admins(
        f"applicant {applicant.pk}",
        lambda: Letter(
            _("A registration waits for you"),
            items=[Item(applicant.email, applicant.name, applicant.introduction)],
            button=(_("Decide"), link("members")),
        ),
    )
    deliver_soon()


def tell_of_request(asked: FollowRequest) -> None:
    tell_admins(
        f"request {asked.pk}",
        lambda: Letter(
            _("A member asks to follow something"),
            items=[Item(asked.member.email, asked.member.name, asked.url)],
            button=(_("Decide"), link("members")),
        ),
    )
    deliver_soon()


def _failure_letter(failure: Any) -> Letter:
    return Letter(
        _("A run failed on %(day)s") % {"day": failure.day},
        [_("Members still see the last whole night. “reelpulse status” says how things stand.")],
        [Item(_("Failed step"), failure.task, failure.cause)],
    )


def _held_letter(batch: Any) -> Letter:
    numbered = {"number": batch.batch_id}
    cure = _("Run “reelpulse batches release %(number)s” to accept it, or “discard” to drop it.")
    return Letter(
        _("A gate holds batch %(number)s") % numbered,
        [cure % numbered],
        [Item(_("Gate"), batch.held_by_gate, batch.held_because)],
    )


def tell_admins(key: str, write: Callable[[], Letter]) -> int:
    admins = Member.objects.filter(is_admin=True, status=Status.APPROVED, hears_of_operations=True)
    return sum(queue(admin, Topic.OPERATIONS, key, write) for admin in admins)
