"""Writes rows as files that Excel opens faithfully: no text lost, rounded or run as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any, BinaryIO

import msgspec

from storage.errors import ReelpulseError

Rows = Iterable[Sequence[Any]]

# Excel's own limits.
ROWS_A_SHEET = 1_048_575
MAX_CELL_LENGTH = 32_767
_FIRST_ROUNDED_NUMBER = 10**15
_FIRST_YEAR = 1901

_NUMBERS = {int, float, Decimal}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Text that Excel would turn into a number or a date, unless it is a short whole number.
_CONVERTIBLE = re.compile(r"(?!(0|[1-9]\d{0,10})\Z)\d[\d.,:/eE%+-]*")

json_encoder = msgspec.json.Encoder(decimal_format="number", enc_hook=str)


def as_text(value: Any) -> str:
    if value is None:
        return ""
    kind = type(value)
    if kind is bool:
        return "true" if value else "false"
    if kind is list or kind is dict:
        return json_encoder.encode(value).decode()
    return str(value)


def defused(value: Any) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    if isinstance(value, str):
        return "'" + value if value.startswith(_FORMULA_STARTS) else value
    return as_text(value)


def distinct_names(columns: Sequence[str]) -> list[str]:
    """Number repeated names, which would overwrite each other as keys."""
    names: list[str] = []
    for position, name in enumerate(columns, start=1):
        while name in names:
            name = f"{name}_{position}"
        names.append(name)
    return names


def write_csv(columns: Sequence[str], rows: Rows, file: BinaryIO) -> None:
    """The byte order mark tells Excel that the file is UTF-8."""
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        text.write("\N{BYTE ORDER MARK}")
        csv.writer(text).writerows([_csv_cell(v) for v in row] for row in chain([columns], rows))
    finally:
        text.detach()


def write_xlsx(columns: Sequence[str], rows: Rows, file: BinaryIO, row_count: int = 1) -> None:
    """Numbers and times keep their types. Give `row_count` if the rows may need several sheets."""
    from rustpy_xlsxwriter import Format, write_worksheets

    names = distinct_names(columns)
    records = _records(names, rows)
    # The header comes from the first record, so there has to be one.
    first = next(records, dict.fromkeys(names))
    records = chain([first], records)
    full_sheet_count = math.ceil(row_count / ROWS_A_SHEET) - 1
    sheets = [*(islice(records, ROWS_A_SHEET) for _ in range(full_sheet_count)), records]
    day = Format().set_num_format("yyyy-mm-dd")
    with _explaining_failures():
        write_worksheets(
            [(f"Sheet{number}", sheet) for number, sheet in enumerate(sheets, start=1)],
            file,
            bold_headers=True,
            freeze_panes={"general": {"row": 1}},
            datetime_format="yyyy-mm-dd hh:mm:ss",
            column_formats={"general": {name: day for name in names if type(first[name]) is date}},
            column_widths={"general": [60 if name in {"text", "title"} else 20 for name in names]},
        )


@contextmanager
def _explaining_failures() -> Iterator[None]:
    """How the library fails on its temporary file. The class of a panic cannot be imported."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ not in {"PanicException", "RuntimeError"}:
            raise
        raise ReelpulseError(
            f"The workbook could not be written ({error}): check the temporary folder's space."
        ) from None


def _csv_cell(value: Any) -> Any:
    """Exact types are compared, the commonest first: this runs for millions of cells."""
    kind = type(value)
    if kind is str:
        if value.startswith(_FORMULA_STARTS):
            return "'" + value
        text = value
    elif value is None or kind is date or _is_exact_number(value):
        return value
    elif kind is datetime:
        return value.replace(tzinfo=None).isoformat(" ", "seconds")
    else:
        text = as_text(value)
    # CSV has no types. A tab at the end, which Excel does not show, keeps an id as text.
    return text + "\t" if text[:1].isdecimal() and _CONVERTIBLE.fullmatch(text) else text


def _records(names: list[str], rows: Rows) -> Iterator[dict[str, Any]]:
    for line, row in enumerate(rows, start=1):
        yield {name: _xlsx_cell(value, line) for name, value in zip(names, row, strict=True)}


def _xlsx_cell(value: Any, line: int) -> Any:
    if type(value) is not str:
        if value is None or type(value) is bool or _is_exact_number(value):
            return value
        if isinstance(value, date) and value.year >= _FIRST_YEAR:
            return value
        value = as_text(value)
    if len(value) > MAX_CELL_LENGTH:
        raise ReelpulseError(
            f"Row {line} has a text longer than an Excel cell ({MAX_CELL_LENGTH:,} characters): "
            "write a .csv file, or shorten it with left()."
        )
    return value


def _is_exact_number(value: Any) -> bool:
    return type(value) in _NUMBERS and abs(float(value)) < _FIRST_ROUNDED_NUMBER
