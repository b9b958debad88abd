"""A word cloud as inline SVG: the commonest words in the middle, and none overlapping."""

import math
import unicodedata
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from reports.charts import HEIGHT, WIDTH
from reports.rendering import render

_SMALLEST, _LARGEST = 15, 44
_GAP = 11
_LEADING = 1.2


class Word(NamedTuple):
    text: str
    uses: int
    colour: str
    link: str


class _Sized(NamedTuple):
    word: Word
    size: int
    width: int


@dataclass
class _Line:
    top: float
    height: float
    width: int = -_GAP
    words: deque[_Sized] = field(default_factory=deque)

    def add(self, sized: _Sized) -> None:
        """To the left and right by turns, so that the largest stays in the middle."""
        (self.words.append if len(self.words) % 2 else self.words.appendleft)(sized)
        self.width += _GAP + sized.width

    def has_room_for(self, sized: _Sized) -> bool:
        # Lines shorten away from the middle, so that the cloud is round.
        distance = (self.top + self.height / 2) / (HEIGHT * 0.56)
        room = WIDTH * math.sqrt(max(1 - distance**2, 0)) - self.width - _GAP
        return sized.width <= room and sized.size * _LEADING <= self.height


def word_cloud(title: str, words: Sequence[Word]) -> Markup:
    """Words that do not fit are left out, the rarest first."""
    marks = []
    for line in _lines(_sized(words)):
        x = (WIDTH - line.width) // 2
        for sized in line.words:
            marks.append((sized, x, round(HEIGHT / 2 + line.top + line.height / 2)))
            x += sized.width + _GAP
    return render("charts/cloud.html", title=title, marks=marks, width=WIDTH, height=HEIGHT)


def _sized(words: Sequence[Word]) -> list[_Sized]:
    words = sorted(words, key=lambda word: -word.uses)
    most, fewest = math.sqrt(words[0].uses), math.sqrt(words[-1].uses)
    sized = []
    for word in words:
        share = (math.sqrt(word.uses) - fewest) / (most - fewest) if most > fewest else 0.3
        ems = sum(1 if unicodedata.east_asian_width(sign) in "WF" else 0.56 for sign in word.text)
        size = int(min(_SMALLEST + share * (_LARGEST - _SMALLEST), WIDTH * 0.6 / ems))
        sized.append(_Sized(word, size, math.ceil(size * ems)))
    return sized


def _lines(words: list[_Sized]) -> list[_Line]:
    """Fill the middle line, then lines above and below by turns. Heights are from the middle."""
    lines: list[_Line] = []
    for sized in words:
        line = next((line for line in lines if line.has_room_for(sized)), None)
        if line is None:
            line = _next_line(lines, sized.size * _LEADING)
            if max(-line.top, line.top + line.height) > HEIGHT / 2 or not line.has_room_for(sized):
                continue
            lines.append(line)
        line.add(sized)
    return lines


def _next_line(lines: list[_Line], height: float) -> _Line:
    if not lines:
        return _Line(-height / 2, height)
    top, bottom = min(line.top for line in lines), max(line.top + line.height for line in lines)
    return _Line(top - height if -top <= bottom else bottom, height)
