"""Reads one cell. A parser returns None for no value, and raises ValueError for a wrong one."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from crawlers.counts import MISSING
from storage.masking import storable

_LONGEST_ID = 200
ROUNDED_ID = (
    "was rounded by a spreadsheet (import the original export, or format that column as text)"
)

# A float, which is how spreadsheets and pandas hold numbers, is exact below this.
_EXACT_BELOW = 2**53
_FLOAT = re.compile(r"\d+\.0+|\d(?:[.,]\d+[eE]\+?|[eE]\+)\d{1,2}")
# Saved again by a spreadsheet, an id keeps 15 digits and is filled up with zeros.
_ZEROED = re.compile(r"\d{15}0{3,}")
_GROUPED_DIGITS = re.compile(r"\d+|\d{1,3}(?:(?:[,\s]\d{3})+|(?:\.\d{3}){2,})")
# The ways to make a spreadsheet keep a cell as text.
_GUARDED = re.compile(r"""="(.*)"|['`](.*)""")
# No word for a missing value is this long.
_PLAIN_LENGTHS = range(5, _LONGEST_ID)
_NO_PARENT = {"0", "-1", "root"}

_FLAGS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "是"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "否"], False),
}
_MODES = {"滚动": 1, "普通": 1, "底": 4, "顶": 5, "逆向": 6, "高级": 7, "代码": 8}

_NUMBER = r"(\d{1,9}(?:\.\d+)?)"
_CLOCK = re.compile(rf"(?:(\d{{1,3}}):)?(\d{{1,4}}):{_NUMBER}")
_SPOKEN = re.compile(
    rf"(?:pt)?(?:{_NUMBER}(?:小?时|h))?(?:{_NUMBER}(?:分钟?|min|m))?(?:{_NUMBER}(?:秒|s)?)?"
)


def tidy(text: str) -> str:
    """The cell in half-width characters with no padding, or "" if it stands for no value."""
    text = unicodedata.normalize("NFKC", text).strip()
    return "" if text.lower() in MISSING else text


def are_plain_ids(cells: Sequence[str]) -> bool:
    """Whether `parse_id` would return each cell as it is, or None for an empty one."""
    digits = "".join(cells)
    return digits.isascii() and digits.isdigit() and max(map(len, cells)) <= _LONGEST_ID


def parse_id(text: str) -> str | None:
    if text.isalnum() and len(text) in _PLAIN_LENGTHS and not text.isdigit():
        return text
    if not (text.isascii() and text.isdigit()):
        text = storable(text).strip().lstrip("\ufeff")
        if guarded := _GUARDED.fullmatch(text):
            text = guarded[1] or guarded[2] or ""
        if text.lower() in MISSING:
            return None
        if _FLOAT.fullmatch(text):
            return _exact_digits(text)
        if _GROUPED_DIGITS.fullmatch(text):
            text = re.sub(r"\D", "", tidy(text))
    if len(text) > _LONGEST_ID:
        raise ValueError(f"is longer than {_LONGEST_ID} characters")
    return text


def looks_rounded(ids: Sequence[str]) -> bool:
    """Whether a spreadsheet has been at all of these ids."""
    return all(_ZEROED.fullmatch(one) or _FLOAT.fullmatch(one) for one in ids)


def _exact_digits(text: str) -> str:
    number = Decimal(text.replace(",", "."))
    hides_digits = int(number.as_tuple().exponent) > 0
    if hides_digits or number >= _EXACT_BELOW or number % 1:
        raise ValueError(ROUNDED_ID)
    return str(int(number))


def parse_parent(text: str) -> str | None:
    parent = parse_id(text)
    return None if parent in _NO_PARENT else parent


def parse_person(text: str) -> str | None:
    """A rounded id would make strangers one author, and is no reason to lose their comments."""
    try:
        return parse_id(text)
    except ValueError:
        return None


def parse_words(text: str) -> str | None:
    return storable(text).strip() if tidy(text) else None


def parse_list(text: str) -> list[str] | None:
    """Read a JSON, Python or Postgres list, or names with separators between them."""
    if not tidy(text):
        return None
    try:
        items = json.loads(text) if text.lstrip().startswith('["') else None
    except ValueError:
        items = None
    items = items or [item.strip("[]{}'\" #") for item in re.split("[,，、;；|]", text)]
    return [storable(str(item)) for item in items if item] or None


def parse_flag(text: str) -> bool | None:
    if not (word := tidy(text).lower()):
        return None
    if word not in _FLAGS:
        raise ValueError("is neither true nor false")
    return _FLAGS[word]


def parse_number(text: str) -> float | None:
    if not (text := tidy(text)):
        return None
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not abs(number) < _EXACT_BELOW:
        raise ValueError("is not a number")
    return number


def parse_mode(text: str) -> int | None:
    """A danmaku's mode, by number or by name. It is too minor to refuse a row for."""
    if (text := tidy(text)).isdecimal() and len(text) < 3:
        return int(text)
    return next((mode for name, mode in _MODES.items() if name in text), None)


def parse_seconds(text: str) -> float | None:
    """Read "9.5", "01:58", "1:02:03" or "1分4秒"."""
    if not (text := tidy(text).lower().replace(" ", "").replace(",", ".")):
        return None
    match = _CLOCK.fullmatch(text) or _SPOKEN.fullmatch(text)
    if not match or not match.lastindex:
        raise ValueError("is not a length of time")
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds
