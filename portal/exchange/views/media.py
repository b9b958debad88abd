"""Previews for every member; the stream, its key and a download for a live licence alone."""

import re
from pathlib import Path
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from portal.access import member_of
from portal.exchange import deals
from portal.exchange.models import Event, Licence, Stage, State
from portal.exchange.sealing import WorkFiles
from portal.exchange.views.support import visible_work

_RANGE = re.compile(r"bytes=([0-9]{1,12})-([0-9]{0,12})")
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f\x7f\\/:*?"<>|]+')


def poster(request: HttpRequest, work_id: UUID) -> HttpResponse:
    return HttpResponse(_previewed(request, work_id).poster.read(), "image/jpeg")


def preview(request: HttpRequest, work_id: UUID) -> HttpResponse:
    """A browser seeks in an MP4 by asking for a range of it."""
    content = _previewed(request, work_id).preview.read()
    response = HttpResponse(content, "video/mp4", headers={"Accept-Ranges": "bytes"})
    if asked := _RANGE.fullmatch(request.headers.get("Range", "")):
        first = int(asked[1])
        if part := content[first : int(asked[2]) + 1 if asked[2] else None]:
            response.content, response.status_code = part, 206
            response["Content-Range"] = f"bytes {first}-{first + len(part) - 1}/{len(content)}"
    return response


def playlist(request: HttpRequest, licence_id: UUID) -> FileResponse:
    return _file(_live(request, licence_id).work.files.playlist, "application/vnd.apple.mpegurl")


def segment(request: HttpRequest, licence_id: UUID, number: int) -> FileResponse:
    return _file(_live(request, licence_id).work.files.stream / f"{number}.ts", "video/mp2t")


@require_GET
def key(request: HttpRequest, licence_id: UUID) -> HttpResponse:
    licence = _live(request, licence_id)
    content = licence.work.files.stream_key.read()
    _use(licence, Event.KEY_RELEASED)
    return HttpResponse(content, "application/octet-stream")


@require_GET
def download(request: HttpRequest, licence_id: UUID) -> StreamingHttpResponse:
    licence = _live(request, licence_id)
    if not licence.is_ready:
        raise Http404
    _use(licence, Event.DOWNLOADED)
    name = _UNFIT_FOR_A_NAME.sub(" ", licence.work.title)[:60]
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.mp4")}
    chunks = licence.work.files.copy(licence.pk).chunks()
    return StreamingHttpResponse(chunks, "video/mp4", headers=headers)


def _previewed(request: HttpRequest, work_id: UUID) -> WorkFiles:
    work = visible_work(request, work_id)
    if work.stage not in {Stage.LISTED, Stage.HELD}:
        raise Http404
    return work.files


def _live(request: HttpRequest, licence_id: UUID) -> Licence:
    theirs = Licence.objects.filter(licensee=member_of(request)).select_related("work")
    licence = get_object_or_404(theirs, pk=licence_id)
    if licence.standing != State.ACTIVE:
        raise PermissionDenied
    return licence


def _use(licence: Licence, event: Event) -> None:
    if not deals.use(licence, event):
        raise PermissionDenied


def _file(path: Path, content_type: str) -> FileResponse:
    try:
        return FileResponse(path.open("rb"), content_type=content_type)
    except OSError:
        raise Http404 from None
