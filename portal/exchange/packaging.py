"""Makes a work's stream and preview, and a licensee's copy."""

import secrets
import shutil
from io import BytesIO

import numpy as np
from django.conf import settings

from portal.exchange import deals, likeness
from portal.exchange.intake import Fault, UnfitError
from portal.exchange.models import (
    Event,
    Licence,
    Stage,
    Work,
    live_licences,
)
from portal.exchange.preview import preview_of
from portal.exchange.record import note
from portal.exchange.sealing import scratch_file
from portal.exchange.tracing import secrets_of
from portal.exchange.transcoding import write_marked_copy, write_stream
from storage.media import chunks_of


def prepare(work: Work) -> None:
    try:
        seconds = _package(work)
    except UnfitError as error:
        reject(work, error.fault)
        return
    work.change(duration_seconds=seconds)
    work.twins.set(likeness.twins_of(work))
    if likest := likeness.likest_of_others(work):
        work.change(resembles=likest[0], shared_seconds=likest[1])
    _conclude(work, Stage.HELD if likest else Stage.LISTED)


def reject(work: Work, fault: Fault = Fault.UNWORKABLE) -> None:
    _conclude(work, Stage.FAILED, fault=fault.value)
    work.files.remove()


def mark(licence: Licence) -> None:
    files, (secret,) = licence.work.files, secrets_of([licence.pk])
    with files.original.unsealed() as original, scratch_file(settings.REELPULSE) as copy:
        np.save(reference := BytesIO(), write_marked_copy(original, copy, secret))
        files.reference.write([reference.getvalue()])
        copy.seek(0)
        files.copy(licence.pk).write(chunks_of(copy))
    with deals.one_at_a_time():
        if live_licences().filter(pk=licence.pk).update(has_copy=True, attempt_count=0):
            note(Event.MARKED, licence)


def give_up_marking(licence: Licence) -> None:
    with deals.one_at_a_time():
        licence.change(has_failed=True)
        note(Event.UNMARKED, licence)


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
            work.change(stage=stage, **facts)
            note(Event(stage), work, None, **facts)
