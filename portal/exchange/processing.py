"""What is too slow for a request. Each step finds its own work, so it can run at any time."""

import logging
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from io import BytesIO
from typing import Any, TypeVar

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from filelock import FileLock

from portal.exchange import deals, likeness
from portal.exchange.intake import UnfitError
from portal.exchange.models import (
    STORED,
    Event,
    Licence,
    Right,
    Stage,
    Work,
    change,
    live_licences,
)
from portal.exchange.preview import preview_of
from portal.exchange.record import note, queue_notices
from portal.exchange.sealing import scratch_file, work_folders
from portal.exchange.tracing import secrets_of
from portal.exchange.transcoding import write_marked_copy, write_stream
from portal.mail.delivery import deliver
from storage.media import chunks_of

log = logging.getLogger(__name__)

Job = TypeVar("Job", Work, Licence)

# An upload is sealed a moment before its row is saved.
_ORPHAN_SECONDS = 24 * 3600


def prepare_uploads() -> int:
    return _each(Work.objects.filter(stage=Stage.WAITING).order_by("uploaded_at"), _prepare)


def mark_copies() -> int:
    due = live_licences().filter(offer__right=Right.DOWNLOAD, has_copy=False)
    return _each(due.order_by("requested_at"), _mark)


def report_copies() -> int:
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
        for job in (jobs := sorted(due, key=lambda job: job.attempt_count)):
            change(job, attempt_count=job.attempt_count + 1)
            try:
                do(job)
            except Exception as error:
                if due.filter(pk=job.pk).exists():  # Or it was removed meanwhile, with its files.
                    log.exception("%s %s failed", type(job).__name__, job.pk)
                    failures.append(error)
    if failures:
        raise failures[0]
    return len(jobs)


def _prepare(work: Work) -> None:
    try:
        seconds = _package(work)
    except UnfitError as error:
        _conclude(work, Stage.FAILED, fault=error.fault.value)
        work.files.remove()
        return
    change(work, duration_seconds=seconds)
    if likest := likeness.likest_of_others(work):
        change(work, resembles=likest[0], shared_seconds=likest[1])
    _conclude(work, Stage.HELD if likest else Stage.LISTED)


def _package(work: Work) -> float:
    files, key = work.files, secrets.token_bytes(16)
    with files.original.unsealed() as original:
        shutil.rmtree(files.stream, ignore_errors=True)
        files.stream.mkdir()
        seconds = write_stream(original, files.playlist, key)
        files.stream_key.write([key])
        preview = preview_of(original, seconds)
        files.preview.write([preview.mp4])
        files.poster.write([preview.jpeg])
        likeness.index(work, original)
    return seconds


def _conclude(work: Work, stage: Stage, **facts: str) -> None:
    with deals.one_at_a_time(work):
        if work.stage == Stage.WAITING:
            change(work, stage=stage, **facts)
            note(Event(stage), work, None, **facts)


def _mark(licence: Licence) -> None:
    files, (secret,) = licence.work.files, secrets_of([licence.pk])
    with files.original.unsealed() as original, scratch_file(settings.REELPULSE) as copy:
        np.save(reference := BytesIO(), write_marked_copy(original, copy, secret))
        files.reference.write([reference.getvalue()])
        copy.seek(0)
        files.copy(licence.pk).write(chunks_of(copy))
    with deals.one_at_a_time():
        if live_licences().filter(pk=licence.pk).update(has_copy=True):
            note(Event.MARKED, licence)


def _sweep() -> None:
    stages = {str(pk): stage for pk, stage in Work.objects.values_list("pk", "stage")}
    live_ids = {str(pk) for pk in live_licences().values_list("pk", flat=True)}
    for folder in work_folders(settings.REELPULSE):
        if stages.get(folder.name) in STORED:
            for copy in folder.glob("copies/*"):
                if copy.name not in live_ids:
                    copy.unlink(missing_ok=True)
        elif folder.name in stages or time.time() - folder.stat().st_mtime > _ORPHAN_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _alone() -> AbstractContextManager[Any]:
    """A run and `reelpulse exchange run` may meet."""
    return FileLock(settings.REELPULSE.folder("run") / "exchange.lock")
