"""Reads a column of times, as Unix seconds."""

import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from dateutil import parser as dateutil

from crawlers.importers.options import DateOrder
from crawlers.importers.values import tidy
from storage.errors import ReelpulseError
from storage.validation import CLOCK_SLACK, EARLIEST

_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001  A spreadsheet's days have no zone.
# The years 1982 to 2173.
_SERIALS = range(30_000, 100_000)

_NUMBER = re.compile(r"\d{1,19}(?:\.\d+)?(?:[eE]\+?\d\d?)?")
_COMPACT = re.compile(r"(20\d{6})(\d{6}|\d{4})?(?:\.0)?")
_YEAR_FIRST = re.compile(
    r"(\d{4}|\d\d(?=年)) ?[-/.年]+ ?(\d\d?) ?[-/.月]+ ?(\d\d?)(?!\d) ?[日号]?[T ]*(.*)"
)
# As in "2024/7/15 6:55". The rows of a large sheet share few hours, so each is parsed once.
_HOUR_AND_REST = re.compile(r"(\d{4}\D.{2,7}[ T]\d\d?):([0-5]\d)(?::([0-5]\d))?")
# The first of the twelve hours that each word can mean: 中午1点 is 13:00, and 中午11点 is 11:00.
_FIRST_HOURS = {"凌晨": 0, "早上": 0, "上午": 0, "中午": 10, "下午": 12, "傍晚": 12, "晚上": 16}
_CLOCK = re.compile(rf"({'|'.join(_FIRST_HOURS)})? ?(\d\d?)[:时点](\d\d?)?[:分]?(?:(\d\d?)秒?)?")
_WEEKDAY = re.compile(r"\(?(?:星期|周)[一二三四五六日天]\)? ?")
_UNORDERED = re.compile(r"\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d?)(?!\d)")
_UNORDERED_CELL = re.compile(rf"\n *({_UNORDERED.pattern})")
# dateutil reads "GMT+8" as POSIX does, with the sign reversed.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)| ?\(.*\)$")
# What pages show around a time, such as the commenter's region.
_SURROUNDINGS = re.compile(
    r"^(?:发[布表]|编辑)于|·.*|\s*(?:IP ?属地|来自).*"
    r"|(?<=\d)\s+(?!星期|周|.[午上晨晚]|.*[时点])[一-鿿]{2,5}$"
)
# What a page shows for recent comments. The day on which it was read is not known.
_RELATIVE = re.compile(
    r"刚刚|just now|\d\d?:\d\d$|[今昨前]天|(?:to|yester)day|.{1,12}(?:前|ago)"
    r"|\d\d?[-/月]\d\d?日?(?: ?\d\d?:\d\d|$)",
    re.IGNORECASE,
)
# Parsing against two defaults shows whether dateutil had to invent a part of the date.
_DEFAULTS = (datetime(2004, 1, 1), datetime(2008, 3, 3))  # noqa: DTZ001


class TimeReader:
    """Reads one column, whose dates are all written in one order."""

    def __init__(self, zone: ZoneInfo, order: DateOrder | None = None) -> None:
        self._zone = zone
        self._order = order
        self._earliest = EARLIEST.timestamp()
        self._latest = time.time() + CLOCK_SLACK.total_seconds()
        self._start_of = cache(lambda hour: self._seconds(tidy(hour)))
        # A value such as "3天前" that was met, and read as no time.
        self.relative_example: str | None = None

    def unix_times(self, cells: Sequence[str]) -> list[float | None] | None:
        """Read at once a column of nothing but Unix seconds, or nothing but milliseconds."""
        lengths = set(map(len, cells))
        if lengths not in ({10}, {13}) or not "".join(cells).isdecimal():
            return None
        scale = 1000 if lengths == {13} else 1
        times = [int(cell) / scale for cell in cells]
        return [*times] if self._earliest <= min(times) and max(times) <= self._latest else None

    def settle_order(self, cells: Iterable[str], column: str) -> None:
        """Find the one order in which dates such as 01/02/2024 make sense, or ask for it."""
        if self._order:
            return
        dates = dict.fromkeys(_UNORDERED_CELL.findall("\n".join(["", *cells])))
        readings = {order: self._readings(dates, order) for order in DateOrder}
        best = max(readings.values(), key=len)
        rivals = [order for order, reading in readings.items() if len(reading) == len(best)]
        for date in best:
            if any(readings[order].get(date) != best[date] for order in rivals):
                raise ReelpulseError(
                    f"{date} in column {column!r} can be read in more than one way: "
                    f"add --date-order {' or '.join(rivals)}."
                )
        if len(rivals) == 1:
            self._order = rivals[0]

    def __call__(self, text: str) -> float | None:
        try:
            if parts := _HOUR_AND_REST.fullmatch(text):
                hour, minutes, rest = parts.groups("0")
                seconds = self._start_of(f"{hour}:00") + int(minutes) * 60 + int(rest)
            elif (text := tidy(_SURROUNDINGS.sub("", text))) in {"", "0", "0.0"}:
                return None
            else:
                seconds = self._seconds(text)
        except (ValueError, OverflowError):
            if not _RELATIVE.match(text):
                raise ValueError("is not a time") from None
            self.relative_example = text
            return None
        if not self._earliest <= seconds <= self._latest:
            raise ValueError(f"is before {EARLIEST.year} or in the future")
        return seconds

    def _readings(self, dates: Iterable[str], order: DateOrder) -> dict[str, float]:
        readings = {}
        for date in dates:
            with suppress(ValueError):
                seconds = self._in_zone(datetime.fromisoformat(_reordered(date, order)))
                if seconds <= self._latest:
                    readings[date] = seconds
        return readings

    def _seconds(self, text: str) -> float:
        if compact := _COMPACT.fullmatch(text):
            return self._in_zone(datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}"))
        if _NUMBER.fullmatch(text):
            return self._from_number(float(text))
        if date := _UNORDERED.match(text):
            # With no order settled, every order that fits gives the same day.
            orders = [self._order] if self._order else list(DateOrder)
            fitting = [order for order in orders if self._readings([date[0]], order)]
            text = _reordered(date[0], (fitting or orders)[0]) + text[date.end() :]
        try:
            return self._in_zone(datetime.fromisoformat(text))
        except ValueError:
            return self._in_zone(_parse_written(text))

    def _from_number(self, number: float) -> float:
        if int(number) in _SERIALS:
            return self._in_zone(_SERIAL_ZERO + timedelta(seconds=round(number * 86_400)))
        while number > 1e11:  # Milli-, micro- or nanoseconds.
            number /= 1000
        return number

    def _in_zone(self, moment: datetime) -> float:
        return (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).timestamp()


def _reordered(date: str, order: DateOrder) -> str:
    parts = dict(zip(order, re.split("[-/.]", date), strict=True))
    century = "20" if len(parts["y"]) == 2 else ""
    return f"{century}{parts['y']}-{parts['m']:0>2}-{parts['d']:0>2}"


def _parse_written(text: str) -> datetime:
    if date := _YEAR_FIRST.fullmatch(text):
        day = _reordered("-".join(date.groups()[:3]), DateOrder.YMD)
        rest = _WEEKDAY.sub("", date[4])
        if clock := _CLOCK.fullmatch(rest or "0:0"):
            return _at_clock(day, *clock.groups(default=""))
        text = f"{datetime.fromisoformat(day).date()} {rest}"
    if len(text) > 80:
        raise ValueError(text)
    text = _NAMED_OFFSET.sub(" ", text)
    first, second = (dateutil.parse(text, default=day, tzinfos=_zone_of) for day in _DEFAULTS)
    if first != second:
        raise ValueError(text)
    return first


def _at_clock(day: str, part_of_day: str, hour: str, minute: str, second: str) -> datetime:
    moment = datetime.fromisoformat(f"{day} {hour:0>2}:{minute:0>2}:{second:0>2}")
    if not part_of_day or moment.hour > 12:
        return moment
    first = _FIRST_HOURS[part_of_day]
    return moment.replace(hour=first) + timedelta(hours=(moment.hour - first) % 12)


def _zone_of(name: str | None, offset: int | None) -> int | None:
    """Takes no zone by its abbreviation: CST is both Chicago and Beijing."""
    if name and offset is None:
        raise ValueError(name)
    return offset
