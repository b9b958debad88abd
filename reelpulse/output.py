"""Rows go to stdout, in the format asked for; everything else goes to stderr."""

import csv
import re
import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

import typer
from rich.cells import cell_len
from rich.console import Console

from reports.spreadsheets import Rows, as_text, defused, distinct_names, json_encoder

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

# A comment must not be able to drive the terminal that shows it.
_CONTROLS_AS_SPACES = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")
_CHINESE = re.compile("[\u3001-\u3011\u4e00-\u9fff\uff01-\uff5e]+")
# One long text must not pad every other line to its width.
_WIDEST_COLUMN = 60


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]


def say(line: str) -> None:
    """A name from a file must not be able to drive the terminal."""
    stderr.print("".join(mark if mark.isprintable() else " " for mark in line))


def print_rows(columns: Sequence[str], rows: Rows, output_format: Format) -> None:
    """Print rows. CSV and JSON Lines are streamed; a table is held to measure its columns."""
    printers = {Format.TABLE: _print_table, Format.CSV: _print_csv, Format.JSONL: _print_jsonl}
    printers[output_format](columns, rows)


def _print_jsonl(columns: Sequence[str], rows: Rows) -> None:
    keys = distinct_names(columns)
    sys.stdout.writelines(
        json_encoder.encode(dict(zip(keys, row, strict=True))).decode() + "\n" for row in rows
    )


def _print_csv(columns: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(map(defused, columns))
    writer.writerows(map(defused, row) for row in rows)


def _print_table(columns: Sequence[str], rows: Rows) -> None:
    padded = [_padded(list(map(as_text, column))) for column in zip(columns, *rows, strict=True)]
    sys.stdout.writelines("  ".join(line).rstrip() + "\n" for line in zip(*padded, strict=True))


def _padded(texts: list[str]) -> list[str]:
    """A column at one width, with a rule under its name."""
    shown = {
        text: text if text.isprintable() else text.translate(_CONTROLS_AS_SPACES)
        for text in set(texts)
    }
    widths = {text: _width(each) for text, each in shown.items()}
    width = min(max(widths.values()), _WIDEST_COLUMN)
    cells = {text: each + " " * (width - widths[text]) for text, each in shown.items()}
    return [cells[texts[0]], "-" * width, *map(cells.__getitem__, texts[1:])]


def _width(text: str) -> int:
    """On a terminal. rich measures a character at a time, so it is spared plain Chinese."""
    rest = _CHINESE.sub("", text)
    return 2 * (len(text) - len(rest)) + (len(rest) if rest.isascii() else cell_len(rest))
