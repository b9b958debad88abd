"""The chart of a video's danmaku along its running time."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from reports.charts import SENTIMENT_COLOURS, Band, Series, stacked_bar_chart
from reports.rendering import clock

_COLOURS = SENTIMENT_COLOURS | {"noise": "#64748b"}
_MOST_BARS = 70
_BAR_SECONDS = (1, 2, 3, 5, 10, 15, 20, 30, 60)
_MOST_HIGHLIGHTS = 3
_QUOTED_CHARACTERS = 24
_ENGLISH = {name: name for name in _COLOURS} | {
    "caption": "%(title)s, per %(seconds)s s",
    "note": "%(span)s, %(lift)s× the usual rate: %(quotes)s",
}


def timeline_chart(
    title: str,
    seconds: Sequence[Any],
    highlights: Sequence[Any],
    wording: Mapping[str, str] = _ENGLISH,
) -> Markup:
    """Takes one part's rows of `fct_danmaku_timeline` and of `fct_danmaku_highlights`."""
    length = max((row.offset_seconds for row in seconds), default=0) + 1
    least = length / _MOST_BARS
    width = next((size for size in _BAR_SECONDS if size >= least), 60 * math.ceil(least / 60))
    bars = [Counter[str]() for _ in range(0, length, width)]
    for row in seconds:
        # One in a language that no model reads counts as neutral, so that it is not left out.
        rest = row.kept_count - row.positive_count - row.negative_count
        bars[row.offset_seconds // width].update(
            positive=row.positive_count,
            neutral=rest,
            negative=row.negative_count,
            noise=row.noise_count,
        )
    series = [
        Series(wording[name], colour, [bar[name] for bar in bars])
        for name, colour in _COLOURS.items()
    ]
    bands = [
        Band(
            f"#{row.rank}", row.start_seconds / width, row.end_seconds / width, _note(row, wording)
        )
        for row in sorted(highlights, key=lambda row: row.rank)[:_MOST_HIGHLIGHTS]
    ]
    labels = [clock(start) for start in range(0, length, width)]
    return stacked_bar_chart(
        wording["caption"] % {"title": title, "seconds": width}, labels, series, bands
    )


def _note(highlight: Any, wording: Mapping[str, str]) -> str:
    quotes = " ".join(f"「{_shortened(text)}」" for text in highlight.typical_texts[:2])
    span = f"{clock(highlight.start_seconds)}–{clock(highlight.end_seconds)}"
    return wording["note"] % {"span": span, "lift": f"{highlight.lift:.1f}", "quotes": quotes}


def _shortened(text: str) -> str:
    return text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"
