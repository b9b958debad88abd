"""Rows go to stdout, in the format asked for; everything else goes to stderr."""

import csv
import sys
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Annotated

import typer
from rich.console import Console

from reports.spreadsheets import Rows, as_text, defused, distinct_names, json_encoder

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

# A comment must not be able to drive the terminal that shows it.
_CONTROLS_AS_SPACES = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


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
    from rich.cells import cell_len

    @lru_cache(maxsize=4096)
    def measured(text: str) -> tuple[str, int]:
        shown = text if text.isprintable() else text.translate(_CONTROLS_AS_SPACES)
        return shown, len(shown) if shown.isascii() else cell_len(shown)

    lines = [[measured(as_text(value)) for value in row] for row in (columns, *rows)]
    # One long text must not pad every other line to its width.
    widths = [min(max(length for _, length in column), 60) for column in zip(*lines, strict=True)]
    lines.insert(1, [("-" * width, width) for width in widths])
    for line in lines:
        cells = zip(line, widths, strict=True)
        padded = [text + " " * (width - length) for (text, length), width in cells]
        sys.stdout.write("  ".join(padded).rstrip() + "\n")
