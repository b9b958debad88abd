"""The overview, the list of videos, a video, and a comparison."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from portal import figures, marts
from portal.access import member_of
from portal.events import recent_events
from portal.forms import VideosForm
from portal.links import video_key
from portal.marts import Row
from portal.models import Member
from portal.overview import overview_of
from portal.views.paging import page_of, valid
from reports.charts import PALETTE

_VIDEOS_A_PAGE = 30
_DAY_COUNT = 45


def overview(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    values = {"overview": overview_of(member), "events": recent_events(member)}
    return render(request, "overview.html", values)


def videos(request: HttpRequest) -> HttpResponse:
    query = valid(form := VideosForm(request.GET))
    fetch = partial(
        marts.rows, "videos", member_of(request), search=query["q"], order=query["order"]
    )
    page = page_of(fetch, query["page"], _VIDEOS_A_PAGE)
    return render(request, "videos.html", {"form": form, "page": page})


def video(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    video = marts.granted_video(member, request.GET.get("v", ""))
    read = partial(_rows_of, member, video)
    readings, periods = read("growth"), read("sentiment")
    charts = [
        figures.growth_chart(readings, video),
        figures.gains_chart(readings, video),
        figures.sentiment_chart(periods, video),
        figures.net_sentiment_chart(periods, video),
        figures.keyword_cloud(read("keywords"), video),
    ]
    values = {
        "video": video,
        "view_ratio": readings[-1].view_ratio if readings else None,
        "charts": list(filter(None, charts)),
        "aspects": read("aspects"),
        "topics": read("video_topics"),
        "crawls": read("crawls"),
        "has_copies": bool(read("copies", keys=[video_key(video)], limit=1, offset=0)),
        "danmaku": _danmaku(member, video, request.GET.get("part")),
    }
    return render(request, "video.html", values)


def compare(request: HttpRequest) -> HttpResponse:
    member, keys = member_of(request), dict.fromkeys(request.GET.getlist("v"))
    if not 2 <= len(keys) <= len(PALETTE):
        text = _("Tick from 2 to %(most)s videos to compare them.") % {"most": len(PALETTE)}
        messages.info(request, text)
        return redirect("videos")
    chosen = [marts.granted_video(member, key) for key in keys]

    def read(query: str) -> list[list[Row]]:
        return [_rows_of(member, video, query) for video in chosen]

    charts = [
        figures.views_by_age_chart(chosen, read("early_views")),
        figures.gains_by_day_chart(chosen, read("growth")),
    ]
    aspects = [{row.aspect: row for row in rows} for rows in read("aspects")]
    values = {
        "videos": chosen,
        "colours": PALETTE,
        "charts": list(filter(None, charts)),
        "aspects": {name: [each.get(name) for each in aspects] for of in aspects for name in of},
    }
    return render(request, "compare.html", values)


def _rows_of(member: Member, video: Row, query: str, **parameters: Any) -> list[Row]:
    window = {"last_day": video.snapshot_date, "day_count": _DAY_COUNT}
    return marts.rows(query, member, **marts.keys_of(video), **window, **parameters)


def _danmaku(member: Member, video: Row, wanted: str | None) -> dict[str, Any] | None:
    if not (parts := [row.part for row in _rows_of(member, video, "danmaku_parts")]):
        return None
    part = next((part for part in parts if str(part) == wanted), parts[0])
    seconds = _rows_of(member, video, "danmaku_seconds", part=part)
    highlights = _rows_of(member, video, "danmaku_highlights", part=part)
    chart = figures.danmaku_chart(seconds, highlights)
    return {"parts": parts, "part": part, "chart": chart}
