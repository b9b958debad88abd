"""Turns rows of the marts into the charts of `reports`, in the reader's language."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.utils.translation import gettext as _
from markupsafe import Markup

from portal.links import link
from portal.marts import Row
from portal.wording import SENTIMENTS
from reports.charts import (
    PALETTE,
    SENTIMENT_COLOURS,
    Range,
    Series,
    day_labels,
    every_day,
    line_chart,
    stacked_bar_chart,
)
from reports.cloud import Word, word_cloud
from reports.timeline import timeline_chart

_USUAL_COLOUR = "#94a3b8"
# A word takes a side's colour from this net sentiment on.
_LEANING = 0.3


def sentiment_chart(periods: list[Row], video: Row | None = None) -> Markup | None:
    if not periods:
        return None
    series = [
        Series(
            str(SENTIMENTS[name]),
            colour,
            _column(periods, name),
            _period_links(periods, video, sentiment=name),
        )
        for name, colour in SENTIMENT_COLOURS.items()
    ]
    return stacked_bar_chart(_("Comments by day posted"), _period_labels(periods), series)


def net_sentiment_chart(periods: list[Row], video: Row) -> Markup | None:
    values = _column(periods, "net_sentiment")
    if not _has_any(values):
        return None
    line = Series(_("Net sentiment"), PALETTE[0], values, _period_links(periods, video))
    lows, highs = (_column(periods, f"net_sentiment_{edge}") for edge in ("low", "high"))
    band = Range(_("Likely range"), PALETTE[0], lows, highs)
    return line_chart(_("Sentiment over time"), _period_labels(periods), [line], band)


def gains_chart(readings: list[Row], video: Row | None = None) -> Markup | None:
    days = every_day(row.day for row in readings)
    values = _column(_on(days, readings), "view_gain")
    if not _has_any(values):
        return None
    bars = Series(_("Views gained"), PALETTE[0], values, _day_links(days, video))
    return stacked_bar_chart(_("Views gained each day"), day_labels(days), [bars])


def growth_chart(readings: list[Row], video: Row) -> Markup | None:
    days = every_day(row.day for row in readings)
    daily = _on(days, readings)
    views, usual = _column(daily, "view_count"), _column(daily, "usual_view_count")
    if not _has_any(views):
        return None
    line = Series(_("This video"), PALETTE[0], views, _day_links(days, video))
    if not _has_any(usual):
        return line_chart(_("Views"), day_labels(days), [line])
    lows, highs = (_column(daily, f"usual_view_count_{edge}") for edge in ("low", "high"))
    return line_chart(
        _("Views against the creator’s usual"),
        day_labels(days),
        [line, Series(_("Usual at the same age"), _USUAL_COLOUR, usual)],
        Range(_("Middle half of earlier videos"), _USUAL_COLOUR, lows, highs),
    )


def views_by_age_chart(videos: list[Row], readings: list[list[Row]]) -> Markup | None:
    ages = range(max((row.age_days + 1 for rows in readings for row in rows), default=0))
    columns = [_column(_on(ages, rows, "age_days"), "view_count") for rows in readings]
    return _compared(_("Views by days since publishing"), list(map(str, ages)), videos, columns)


def gains_by_day_chart(videos: list[Row], readings: list[list[Row]]) -> Markup | None:
    days = every_day(row.day for rows in readings for row in rows)
    columns = [_column(_on(days, rows), "view_gain") for rows in readings]
    return _compared(_("Views gained each day"), day_labels(days), videos, columns)


def keyword_cloud(keywords: list[Row], video: Row) -> Markup | None:
    words = [
        Word(
            row.keyword,
            row.comment_count,
            _leaning_colour(row.net_sentiment or 0),
            link("comments", video, keyword=row.keyword),
        )
        for row in keywords
    ]
    return word_cloud(_("Keywords"), words) if words else None


def danmaku_chart(seconds: list[Row], highlights: list[Row]) -> Markup:
    wording = {name: str(label) for name, label in SENTIMENTS.items()} | {
        "noise": _("Noise"),
        "caption": _("%(title)s, per %(seconds)s s"),
        "note": _("%(span)s, %(lift)s× the usual rate: %(quotes)s"),
    }
    return timeline_chart(_("Danmaku along the video"), seconds, highlights, wording)


def _leaning_colour(net_sentiment: float) -> str:
    if abs(net_sentiment) < _LEANING:
        return "#475569"
    return SENTIMENT_COLOURS["positive" if net_sentiment > 0 else "negative"]


def _compared(
    title: str, labels: list[str], videos: list[Row], columns: list[list[Any]]
) -> Markup | None:
    series = [
        Series(video.name, colour, column, [link("comments", video)] * len(labels))
        for video, colour, column in zip(videos, PALETTE, columns, strict=False)
    ]
    return line_chart(title, labels, series) if any(map(_has_any, columns)) else None


def _on(places: Sequence[Any], rows: list[Row], key: str = "day") -> list[Row | None]:
    """The row at each place, so that a missed night shows as a gap."""
    return list(map({getattr(row, key): row for row in rows}.get, places))


def _column(rows: Sequence[Row | None], name: str) -> list[Any]:
    return [getattr(row, name) if row else None for row in rows]


def _has_any(values: list[Any]) -> bool:
    return any(value is not None for value in values)


def _period_labels(periods: list[Row]) -> list[str]:
    return day_labels([period.since for period in periods])


def _period_links(periods: list[Row], video: Row | None, **query: str) -> list[str]:
    return [link("comments", video, since=row.since, until=row.until, **query) for row in periods]


def _day_links(days: list[date], video: Row | None) -> list[str]:
    return [link("comments", video, since=day, until=day) for day in days]
