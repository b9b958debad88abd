"""Takes an upload in: streamed to a file with no name, checked, and sealed."""

from typing import Any, BinaryIO

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler, SkipFile
from django.db import transaction
from django.http import HttpRequest

from portal.exchange import intake
from portal.exchange.models import Event, Work
from portal.exchange.record import note
from portal.exchange.sealing import scratch_file
from portal.models import Member
from storage.media import chunks_of

# For the form's other fields.
_SLACK_BYTES = 1 << 16


def excess_of(request: HttpRequest) -> float:
    """How many times the largest allowed body this one is. Django reads no more than is stated."""
    stated = int(request.META.get("CONTENT_LENGTH") or 0)
    return stated / ((intake.MOST_MEGABYTES << 20) + _SLACK_BYTES)


class Receiver(FileUploadHandler):
    """Reads past a file that is too large: a browser shows no answer until it has sent all."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.is_over_limit = excess_of(request) > 1

    def new_file(self, *details: Any, **more: Any) -> None:
        if self.is_over_limit:
            raise SkipFile
        self.file = scratch_file(settings.REELPULSE)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        return UploadedFile(self.file, "upload", size=file_size)


def store(owner: Member, file: BinaryIO, **details: str) -> Work:
    work = Work(owner=owner, **details)
    file.seek(0)
    try:
        work.files.original.write(chunks_of(file))
        with transaction.atomic():
            work.save()
            note(Event.UPLOADED, work, owner)
    except BaseException:
        work.files.remove()
        raise
    return work
