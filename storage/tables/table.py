"""What every format is read into: named columns, and numbered rows of that width."""

import json
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

# How far down a header is looked for, past titles and notes.
HEADER_SEARCH_ROWS = 30

# Text in a delimited file; in JSON or a workbook, the value with its own type.
Cell = Any


@dataclass(frozen=True)
class Damage:
    """Stands in for the cells of a row that cannot be matched to the columns."""

    reason: str


Row = tuple[int, list[Cell] | Damage]


@dataclass
class Table:
    columns: list[str]
    rows: Iterator[Row]
    # What a row's number counts: "line", "row" or "item".
    unit: str = "line"
    sheet: str | None = None
    # Whether every cell is a string.
    is_text: bool = False


def column_key(name: Cell) -> str:
    """A column's name without case, width, spaces or punctuation: "Like Count" is "likecount"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", cell_text(name)).casefold())


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:  # pandas writes NaN for a missing value.
        return ""
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return str(cell)


def header_fit(cells: Sequence[Cell], known: Container[str]) -> tuple[int, int]:
    """Ranks the rows that might be the header: by known names, then by filled cells."""
    keys = [key for key in map(column_key, cells) if key]
    return sum(key in known for key in set(keys)), len(keys)


def find_header(rows: Sequence[Sequence[Cell]], known: Container[str]) -> int:
    """The index of the likeliest header among the first rows."""
    return max(range(len(rows)), key=lambda index: header_fit(rows[index], known))


def column_names(header: Iterable[Cell]) -> list[str]:
    return [cell_text(cell).strip().lstrip("\ufeff") for cell in header]
