"""Writes rows as files that Excel opens faithfully: no text lost, rounded or run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import IO, Any

import msgspec

from storage.errors import ReelpulseError

Rows = Iterable[Sequence[Any]]

# Excel's own limits.
ROWS_A_SHEET = 1_048_575
MAX_CELL_LENGTH = 32_767
_FIRST_ROUNDED_NUMBER = 10**15

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Text that Excel would turn into a number or a date, unless it is a short whole number.
_CONVERTIBLE = re.compile(r"(?!(0|[1-9]\d{0,10})\Z)\d[\d.,:/eE%+-]*")

json_encoder = msgspec.json.Encoder(decimal_format="number", enc_hook=str)


def as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | dict):
        return json_encoder.encode(value).decode()
    return str(value)


def defused(value: Any) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return "'" + value
    return as_text(value)


def write_csv(columns: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    """The byte order mark tells Excel that the file is UTF-8."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(map(_csv_cell, columns))
        writer.writerows(map(_csv_cell, row) for row in rows)
    finally:
        text.detach()


def write_xlsx(columns: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    """Numbers and times keep their types. Rows that do not fit a sheet go on in another."""
    import xlsxwriter

    options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
    with xlsxwriter.Workbook(file, options) as workbook:
        formats = {
            date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        sheet, line = _add_sheet(workbook, columns), 0
        for row in rows:
            if line == ROWS_A_SHEET:
                sheet, line = _add_sheet(workbook, columns), 0
            line += 1
            for place, value in enumerate(row):
                if isinstance(value, bool):
                    sheet.write_boolean(line, place, value)
                elif _is_exact_number(value):
                    sheet.write_number(line, place, value)
                elif isinstance(value, date) and value.year > 1900:
                    sheet.write_datetime(line, place, value, formats[type(value)])
                elif value is not None:
                    _write_text(sheet, line, place, as_text(value))


def _is_exact_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and abs(float(value)) < _FIRST_ROUNDED_NUMBER


def _csv_cell(value: Any) -> str:
    if isinstance(value, datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S")
    cell = defused(value)
    # CSV has no types. A tab at the end, which Excel does not show, keeps an id as text.
    is_text = not (isinstance(value, date) or _is_exact_number(value))
    return cell + "\t" if is_text and _CONVERTIBLE.fullmatch(cell) else cell


def _add_sheet(workbook: Any, columns: Sequence[str]) -> Any:
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, cell_format=workbook.add_format({"bold": True}))
    for place, name in enumerate(columns):
        sheet.set_column(place, place, 60 if name in {"text", "title"} else 20)
        _write_text(sheet, 0, place, name)
    return sheet


def _write_text(sheet: Any, line: int, place: int, text: str) -> None:
    if len(text) > MAX_CELL_LENGTH:
        raise ReelpulseError(
            f"Row {line} has a text longer than an Excel cell ({MAX_CELL_LENGTH:,} characters): "
            "write a .csv file, or shorten it with left()."
        )
    sheet.write_string(line, place, text)
