"""What is too slow for a request. Each step finds its own work, and imports more if it has any."""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from filelock import FileLock

from portal.exchange import deals
from portal.exchange.models import (
    Entry,
    Event,
    Licence,
    Right,
    Stage,
    Work,
    change,
    live_licences,
)
from portal.exchange.record import queue_notices
from portal.exchange.sealing import WorkFiles, ids_on_disk
from portal.mail.delivery import deliver

log = logging.getLogger(__name__)

Job = TypeVar("Job", Work, Licence)

# An upload is sealed a moment before its row is saved.
_ORPHAN_SECONDS = 24 * 3600


def prepare_uploads() -> int:
    if not (due := Work.objects.filter(stage=Stage.WAITING)).exists():
        return 0
    from portal.exchange.packaging import prepare

    return _each(due.order_by("uploaded_at"), prepare)


def mark_copies() -> int:
    downloads = live_licences().filter(offer__right=Right.DOWNLOAD)
    for licence in downloads.filter(has_copy=True).select_related("work"):
        if not licence.is_ready:
            change(licence, has_copy=False)
    if not (due := downloads.filter(has_copy=False)).exists():
        return 0
    from portal.exchange.packaging import mark

    return _each(due.order_by("requested_at"), mark)


def report_copies() -> int:
    if not Work.objects.filter(stage=Stage.LISTED).exists():
        return 0
    from portal.exchange import likeness

    with _alone():
        return likeness.report_copies()


def settle() -> int:
    """End what has run out, delete the files that nobody may have, and send the notices."""
    deals.expire()
    with _alone():
        _sweep()
    queue_notices()
    return deliver()


def _each(due: QuerySet[Job], do: Callable[[Job], None]) -> int:
    """One that fails holds back no other, and goes last the next time: it may kill the process."""
    failures = []
    with _alone():
        jobs = sorted(due, key=lambda job: job.attempt_count)
        for job in jobs:
            try:
                change(job, attempt_count=job.attempt_count + 1)
                do(job)
            except Exception as error:
                if due.filter(pk=job.pk).exists():  # Or it was removed meanwhile, with its files.
                    log.exception("%s %s failed", type(job).__name__, job.pk)
                    failures.append(error)
    if failures:
        raise failures[0]
    return len(jobs)


def _sweep() -> None:
    """Only the record's word deletes a work: a home may be pointed at the wrong database."""
    ended_ids = _works_with(Event.REMOVED, Event.FAILED)
    downloaded_ids = _works_with(Event.DOWNLOADED)
    known_ids = set(Work.objects.values_list("pk", flat=True))
    live_ids = {str(pk) for pk in live_licences().values_list("pk", flat=True)}
    for work_id in ids_on_disk(settings.REELPULSE):
        files = WorkFiles(settings.REELPULSE, work_id)
        if work_id in ended_ids:
            files.remove()
            if work_id not in downloaded_ids:
                files.reference.path.unlink(missing_ok=True)
        elif work_id in known_ids:
            for copy in files.folder.glob("copies/*"):
                if copy.name not in live_ids:
                    copy.unlink(missing_ok=True)
        elif _is_abandoned(files):
            files.remove()


def _works_with(*events: Event) -> set[UUID]:
    return set(Entry.objects.filter(event__in=events).values_list("work_id", flat=True))


def _is_abandoned(files: WorkFiles) -> bool:
    """An upload that a crash kept from being recorded, and of which no run has made anything."""
    if not files.folder.exists() or files.stream.exists():
        return False
    return time.time() - files.folder.stat().st_mtime > _ORPHAN_SECONDS


def _alone() -> AbstractContextManager[Any]:
    """A run and `reelpulse exchange run` may meet."""
    return FileLock(settings.REELPULSE.folder("run") / "exchange.lock")
