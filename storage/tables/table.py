"""What every format is read into: named columns, and numbered rows of that width."""

import json
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

# How far down a header is looked for, past titles and notes.
HEADER_SEARCH_ROWS = 30

# The traditional characters that occur in column names.
_SIMPLIFIED = str.maketrans(
    "評論內點讚數時間發佈視頻彈標題戶稱暱級覆籤", "评论内点赞数时间发布视频弹标题户称昵级复签"
)

# Reelpulse's own CSV adds these, so that a spreadsheet takes no text for a formula or a number.
_GUARDS = re.compile(r"^'(?=[-=+@\t\r])|\t\Z")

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

    def place(self, number: int) -> str:
        """Where a row is, as in "line 7"."""
        sheet = f"sheet {self.sheet}, " if self.sheet else ""
        return f"{sheet}{self.unit} {number}"


def column_key(name: Cell) -> str:
    """A column's name without case, width, spaces or punctuation: "Like Count" is "likecount"."""
    folded = unicodedata.normalize("NFKC", cell_text(name)).casefold().translate(_SIMPLIFIED)
    return re.sub(r"[\W_]+", "", folded)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:  # pandas writes NaN for a missing value.
        return ""
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return str(cell)


def unguarded(text: str) -> str:
    """A cell of Reelpulse's own CSV, as it was before it was written."""
    return _GUARDS.sub("", text) if "'" in text or "\t" in text else text


def header_fit(cells: Sequence[Cell], known: Container[str]) -> tuple[int, int]:
    """Ranks the rows that might be the header: by known names, then by filled cells."""
    keys = [key for key in map(column_key, cells) if key]
    return sum(key in known for key in set(keys)), len(keys)


def find_header(rows: Sequence[Sequence[Cell]], known: Container[str]) -> int:
    """The index of the likeliest header among the first rows."""
    fits = [header_fit(row, known) for row in rows]
    best = fits.index(max(fits))
    # Below a full row of names, known words are only short comments.
    is_first_full = fits[0][0] and fits[0][1] >= fits[best][1]
    return 0 if is_first_full and not re.search(r"\d\d", "".join(map(cell_text, rows[0]))) else best


def column_names(header: Iterable[Cell]) -> list[str]:
    return [cell_text(cell).strip().lstrip("\ufeff") for cell in header]
