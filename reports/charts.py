"""Line and bar charts as inline SVG. They need no script or font, and take under a millisecond."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from markupsafe import Markup

from reports.rendering import render

PALETTE = ("#2563eb", "#ea580c", "#0d9488", "#9333ea", "#ca8a04", "#db2777")
SENTIMENT_COLOURS = {"positive": "#0d9488", "neutral": "#cbd5e1", "negative": "#e11d48"}

WIDTH, HEIGHT = 520, 240
LEFT, RIGHT, TOP, BOTTOM = 52, WIDTH - 8, 10, HEIGHT - 26
_MOST_LABELS = 7
_WIDEST_BAR = 56


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    # One for each label. None is a gap, and is not drawn as zero.
    values: Sequence[float | None]


@dataclass(frozen=True)
class Band:
    """Marks a stretch of the bottom axis, whose ends are counted in bars and may be fractions."""

    name: str
    start: float
    end: float
    note: str


@dataclass(frozen=True)
class Frame:
    """Places labels along the bottom, and values between round ticks up the side."""

    labels: Sequence[str]
    ticks: list[float]

    @property
    def slot_width(self) -> float:
        return (RIGHT - LEFT) / max(len(self.labels), 1)

    @property
    def label_step(self) -> int:
        return max(math.ceil(len(self.labels) / _MOST_LABELS), 1)

    def x(self, position: float) -> float:
        return round(LEFT + (position + 0.5) * self.slot_width, 1)

    def y(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(BOTTOM - share * (BOTTOM - TOP), 1)


def line_chart(title: str, labels: Sequence[str], series: Sequence[Series]) -> Markup:
    values = [value for line in series for value in line.values if value is not None]
    return _draw("lines", title, Frame(labels, round_ticks(values)), series)


def stacked_bar_chart(
    title: str, labels: Sequence[str], series: Sequence[Series], bands: Sequence[Band] = ()
) -> Markup:
    columns = zip(*(layer.values for layer in series), strict=True)
    edges = [list(accumulate((value or 0 for value in column), initial=0.0)) for column in columns]
    frame = Frame(labels, round_ticks([column[-1] for column in edges]))
    bar_width = round(min(frame.slot_width * 0.8, _WIDEST_BAR), 1)
    return _draw("bars", title, frame, series, edges=edges, bar_width=bar_width, bands=bands)


def round_ticks(values: Sequence[float]) -> list[float]:
    """About five evenly spaced round numbers that span the values and zero."""
    low, high = min([0, *values]), max([0, *values])
    rough_step = (high - low) / 4 or 1
    magnitude = 10 ** math.floor(math.log10(rough_step))
    step = next(magnitude * size for size in (1, 2, 5, 10) if magnitude * size >= rough_step)
    first = math.floor(low / step)
    return [step * count for count in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _draw(kind: str, title: str, frame: Frame, series: Sequence[Series], **marks: object) -> Markup:
    box = {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT}
    return render(f"charts/{kind}.html", title=title, frame=frame, series=series, box=box, **marks)
