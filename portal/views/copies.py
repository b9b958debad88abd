"""Pairs of videos that share footage, side by side."""

import json
from functools import partial

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from ml.duplicates.places import MOMENTS, still_path, still_ticks
from portal import marts
from portal.access import member_of
from portal.forms import PageForm
from portal.links import video_key
from portal.marts import Row
from portal.views.paging import page_of, valid

_PAIRS_A_PAGE = 8
# Each side's letter in a span, and how its columns' names start.
_SIDES = {"a": "", "b": "copy_"}
_SIDE_COLUMNS = ("platform", "video_id", "name", "creator", "url", "is_mine", "digest")


def copies(request: HttpRequest) -> HttpResponse:
    member, key = member_of(request), request.GET.get("v")
    video = marts.granted_video(member, key) if key else None
    fetch = partial(marts.rows, "copies", member, keys=[video_key(video)] if video else [])
    page = page_of(fetch, valid(PageForm(request.GET))["page"], _PAIRS_A_PAGE)
    pairs = [(pair, [_side(pair, letter) for letter in _SIDES]) for pair in page.rows]
    values = {"video": video, "page": page, "pairs": pairs, "moments": MOMENTS}
    return render(request, "copies.html", values)


def still(request: HttpRequest) -> FileResponse:
    """Of another's video, a member sees only these few frames of what the two share."""
    shown, other, moment = (request.GET.get(name, "") for name in ("v", "other", "moment"))
    if moment not in MOMENTS or shown == other or "\0" in shown + other:
        raise Http404
    for pair in marts.rows("copies", member_of(request), keys=[shown, other], limit=1, offset=0):
        side = _side(pair, "a" if shown == video_key(pair) else "b")
        path = still_path(settings.REELPULSE, side.digest, side.ticks[moment])
        if path.exists() and path.stat().st_size:
            return FileResponse(path.open("rb"))
    raise Http404


def _side(pair: Row, letter: str) -> Row:
    spans = json.loads(pair.spans)
    names = (*_SIDE_COLUMNS, "published_at", "view_count")
    return Row(
        **{name: getattr(pair, _SIDES[letter] + name) for name in names},
        spans=[(span[f"{letter}_start"], span[f"{letter}_end"]) for span in spans],
        ticks=still_ticks(spans, letter),
    )
