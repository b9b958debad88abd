"""What is too slow for a request. Each step finds its own work, and imports more if it has any."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.db import DatabaseError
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
    live_licences,
)
from portal.exchange.record import queue_notices
from portal.exchange.sealing import LostFileError, WorkFiles, ids_on_disk
from portal.jobs import run_all
from portal.mail.delivery import deliver

Job = TypeVar("Job", Work, Licence)

# Airflow makes three in one run, so these span two runs.
_MOST_ATTEMPTS = 6
# An upload is sealed a moment before its row is saved.
_ORPHAN_SECONDS = 24 * 3600


def prepare_uploads() -> int:
    if not (due := Work.objects.filter(stage=Stage.WAITING)).exists():
        return 0
    from portal.exchange.packaging import prepare, reject

    return _each(due.order_by("uploaded_at"), prepare, reject)


def mark_copies() -> int:
    downloads = live_licences().filter(offer__right=Right.DOWNLOAD)
    for licence in downloads.filter(has_copy=True).select_related("work"):
        if not licence.is_ready:
            licence.change(has_copy=False)
    if not (due := downloads.filter(has_copy=False, has_failed=False)).exists():
        return 0
    from portal.exchange.packaging import give_up_marking, mark

    return _each(due.order_by("requested_at"), mark, give_up_marking)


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
    try:
        queue_notices()
    finally:
        sent_count = deliver()
    return sent_count


def _each(due: QuerySet[Job], do: Callable[[Job], None], give_up: Callable[[Job], None]) -> int:
    """One that has failed goes last, since it may kill the process."""

    def attempt(job: Job) -> int:
        if job.attempt_count >= _MOST_ATTEMPTS:
            give_up(job)
            return 0
        try:
            with _counted(job):
                do(job)
        except Exception:
            if due.filter(pk=job.pk).exists():  # Or it was removed meanwhile, with its files.
                raise
        return 1

    with _alone():
        jobs = sorted(due, key=lambda job: job.attempt_count)
        return run_all({f"{type(job).__name__} {job.pk}": partial(attempt, job) for job in jobs})


@contextmanager
def _counted(job: Work | Licence) -> Iterator[None]:
    """Count an attempt before it can crash, and take it back if the machine was at fault."""
    job.change(attempt_count=job.attempt_count + 1)
    try:
        yield
    except (OSError, DatabaseError, LostFileError):
        job.change(attempt_count=job.attempt_count - 1)
        raise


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
