"""The report: one HTML file that loads nothing."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from markupsafe import Markup

from reports.charts import (
    PALETTE,
    SENTIMENT_COLOURS,
    Series,
    day_labels,
    every_day,
    line_chart,
    stacked_bar_chart,
)
from reports.findings import findings
from reports.overview import Overview
from reports.rendering import render
from reports.timeline import timeline_chart

_MOST_VIDEOS = 50


def write_report(overview: Overview, path: Path, notice: str | None = None) -> None:
    gains = [video.view_gain for video in overview.videos if video.view_gain is not None]
    page = render(
        "report.html",
        notice=notice,
        day=max((row.day for row in overview.views or overview.sentiment), default=None),
        videos=overview.videos,
        most_videos=_MOST_VIDEOS,
        view_gain=sum(gains) if gains else None,
        findings=findings(overview),
        charts=[chart for chart in (_views_chart(overview), _sentiment_chart(overview)) if chart],
        timelines=list(_timeline_charts(overview)),
        voices=overview.voices,
    )
    path.write_text(page, encoding="utf-8")


def _views_chart(overview: Overview) -> Markup | None:
    views = {(row.platform, row.video_id, row.day): row.view_count for row in overview.views}
    days = every_day(row.day for row in overview.views)
    counted = (video for video in overview.videos if video.view_count is not None)
    series = [
        Series(video.title, colour, [views.get((video.platform, video.video_id, d)) for d in days])
        for colour, video in zip(PALETTE, counted, strict=False)
    ]
    title = "Views of the fastest-growing videos"
    return line_chart(title, day_labels(days), series) if series else None


def _sentiment_chart(overview: Overview) -> Markup | None:
    counts = {row.day: row for row in overview.sentiment}
    days = every_day(counts)
    series = [
        Series(name, colour, [getattr(counts.get(day), name, 0) for day in days])
        for name, colour in SENTIMENT_COLOURS.items()
    ]
    return stacked_bar_chart("Comments by day posted", day_labels(days), series) if days else None


def _timeline_charts(overview: Overview) -> Iterator[Markup]:
    part_of = attrgetter("platform", "video_id", "part")
    for part, rows in groupby(overview.timelines, part_of):
        seconds = list(rows)
        highlights = [row for row in overview.highlights if part_of(row) == part]
        yield timeline_chart(f"Danmaku along {seconds[0].title}", seconds, highlights)
