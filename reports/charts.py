"""Line and bar charts as inline SVG. They need no script or font, and take under a millisecond."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, groupby

from markupsafe import Markup

from reports.rendering import render, whole

PALETTE = ("#2563eb", "#ea580c", "#0d9488", "#9333ea", "#ca8a04", "#db2777")
SENTIMENT_COLOURS = {"positive": "#0d9488", "neutral": "#cbd5e1", "negative": "#e11d48"}

WIDTH, HEIGHT = 520, 240
LEFT, RIGHT, TOP, BOTTOM = 52, WIDTH - 8, 10, HEIGHT - 26
_MOST_LABELS, _MOST_LONG_LABELS = 7, 4
_WIDEST_BAR = 56


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    # One for each label. None is a gap, and is not drawn as zero.
    values: Sequence[float | None]
    # Where each mark leads, if the marks lead anywhere.
    links: Sequence[str] = ()


@dataclass(frozen=True)
class Range:
    """A range for each label, drawn behind the lines."""

    name: str
    colour: str
    lows: Sequence[float | None]
    highs: Sequence[float | None]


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
        most = _MOST_LABELS if max(map(len, self.labels), default=0) <= 6 else _MOST_LONG_LABELS
        return max(math.ceil(len(self.labels) / most), 1)

    def x(self, position: float) -> float:
        return round(LEFT + (position + 0.5) * self.slot_width, 1)

    def y(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(BOTTOM - share * (BOTTOM - TOP), 1)


def line_chart(
    title: str, labels: Sequence[str], series: Sequence[Series], band: Range | None = None
) -> Markup:
    columns = [*(line.values for line in series), *((band.lows, band.highs) if band else ())]
    frame = Frame(labels, round_ticks([v for column in columns for v in column if v is not None]))
    outlines = _outlines(frame, band) if band else []
    return _draw("lines", title, frame, series, band=band, outlines=outlines)


def stacked_bar_chart(
    title: str, labels: Sequence[str], series: Sequence[Series], bands: Sequence[Band] = ()
) -> Markup:
    columns = zip(*(layer.values for layer in series), strict=True)
    edges = [list(accumulate((value or 0 for value in column), initial=0.0)) for column in columns]
    frame = Frame(labels, round_ticks([column[-1] for column in edges]))
    bar_width = round(min(frame.slot_width * 0.8, _WIDEST_BAR), 1)
    bars = [
        _bar(frame, layer, position, column[level + 1], column[level])
        for position, column in enumerate(edges)
        for level, layer in enumerate(series)
        if layer.values[position]
    ]
    return _draw("bars", title, frame, series, bars=bars, bar_width=bar_width, bands=bands)


def round_ticks(values: Sequence[float]) -> list[float]:
    """About five evenly spaced round numbers that span the values and zero."""
    low, high = min([0, *values]), max([0, *values])
    rough_step = (high - low) / 4 or 1
    magnitude = 10 ** math.floor(math.log10(rough_step))
    step = next(magnitude * size for size in (1, 2, 5, 10) if magnitude * size >= rough_step)
    first = math.floor(low / step)
    return [step * count for count in range(first, max(math.ceil(high / step), first + 1) + 1)]


def every_day(days: Iterable[date]) -> list[date]:
    """From the first day to the last, so that a missed night shows as a gap."""
    if not (known := sorted(days)):
        return []
    return [known[0] + timedelta(days=count) for count in range((known[-1] - known[0]).days + 1)]


def day_labels(days: Sequence[date]) -> list[str]:
    """The year is left out where the days are too close to need it."""
    is_long = bool(days) and days[-1] - days[0] > timedelta(days=300)
    return [f"{day:%Y-%m-%d}" if is_long else f"{day:%m-%d}" for day in days]


def _bar(
    frame: Frame, layer: Series, position: int, top: float, bottom: float
) -> tuple[float, float, float, str, str, str | None]:
    """Its middle, top, height, colour, tip and link. A template is slow at arithmetic."""
    y = frame.y(top)
    tip = f"{frame.labels[position]}, {layer.name}: {whole(layer.values[position])}"
    link = layer.links[position] if layer.links else None
    return frame.x(position), y, round(frame.y(bottom) - y, 1), layer.colour, tip, link


def _outlines(frame: Frame, band: Range) -> list[str]:
    """The points of a polygon for each stretch of the band that has no gap."""
    ranges = enumerate(zip(band.lows, band.highs, strict=True))
    known = [
        (position, frame.y(low), frame.y(high))
        for position, (low, high) in ranges
        if low is not None and high is not None
    ]
    outlines = []
    for _, numbered in groupby(enumerate(known), key=lambda pair: pair[1][0] - pair[0]):
        stretch = [edges for _, edges in numbered]
        points = [(position, bottom) for position, bottom, _ in stretch]
        points += [(position, top) for position, _, top in reversed(stretch)]
        outlines.append(" ".join(f"{frame.x(position)},{y}" for position, y in points))
    return outlines


def _draw(kind: str, title: str, frame: Frame, series: Sequence[Series], **marks: object) -> Markup:
    box = {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT}
    return render(f"charts/{kind}.html", title=title, frame=frame, series=series, box=box, **marks)
