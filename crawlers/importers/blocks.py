"""Rows are converted some thousands at a time, a column at a time, which is what makes it fast."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import Any, NamedTuple, TypeVar

from storage.tables import Damage, Table, cell_text
from storage.tables.table import Row

BLOCK_ROWS = 5_000

_TOTALS = {"total", "totals", "sum", "合计", "总计", "汇总"}

Cell = TypeVar("Cell", bound=Hashable)
Value = TypeVar("Value")


class Fault(NamedTuple):
    reason: str
    # Shown to the user and never stored: a shifted row can put a nickname in any column.
    value: str | None = None


@dataclass
class Chunk:
    """Records of one type, as a list of values for each field. It becomes one page."""

    kind: str
    columns: dict[str, list[Any]]
    sheet: str | None = None
    # A row that gives both a video's details and its counters is counted by the counters.
    is_counted: bool = True

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def column(self, name: str) -> list[Any]:
        return self.columns.get(name) or [None] * len(self)


@dataclass
class Block:
    numbers: Sequence[int]
    # The cells of each column, as text.
    cells: list[Sequence[str]]
    # The first thing wrong with a row, by the row's index.
    faults: dict[int, Fault] = field(default_factory=dict)

    def parse(
        self, name: str, cells: Sequence[Cell], parser: Callable[[Cell], Value]
    ) -> list[Value | None]:
        """Parse each distinct cell once, and note the rows whose cell is wrong."""
        values: dict[Cell, Value] = {}
        reasons: dict[Cell, str] = {}
        for cell in set(cells):
            try:
                values[cell] = parser(cell)
            except ValueError as error:
                reasons[cell] = f"{name} {error}"
        if reasons:
            for index, cell in enumerate(cells):
                if cell in reasons:
                    shown = cell if isinstance(cell, str) else None
                    self.faults.setdefault(index, Fault(reasons[cell], shown))
        return list(map(values.get, cells))

    def require(self, values: Sequence[object], reason: str) -> None:
        """Refuse the rows whose value is false."""
        if not all(values):
            for index, value in enumerate(values):
                if not value:
                    self.faults.setdefault(index, Fault(reason))

    def accepted(self, columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
        if not self.faults:
            return columns
        is_kept = [index not in self.faults for index in range(len(self.numbers))]
        return {name: list(compress(values, is_kept)) for name, values in columns.items()}


def blocks_of(table: Table) -> Iterator[Block]:
    rows = list(islice(table.rows, BLOCK_ROWS))
    while rows:
        following = list(islice(table.rows, BLOCK_ROWS))
        number, cells = rows[-1]
        if not following and isinstance(cells, list) and cells[1:] and _is_total(cells[0]):
            rows[-1] = number, Damage("a row of totals")
        if data_rows := _data_rows(rows, table.columns):
            yield _block(data_rows, table)
        rows = following


def _is_total(cell: object) -> bool:
    return cell_text(cell).strip(" :：").lower() in _TOTALS


def _data_rows(rows: list[Row], header: list[str]) -> list[Row]:
    """Leaves out empty lines, and the headers of files that were appended."""
    if len(header) < 2:
        return [row for row in rows if row[1] != [""]]
    marked_header = ["\ufeff" + header[0], *header[1:]]
    return [row for row in rows if row[1] != header and row[1] != marked_header]


def _block(rows: list[Row], table: Table) -> Block:
    numbers, cells = zip(*rows, strict=True)
    faults = {index: Fault(row.reason) for index, row in enumerate(cells) if type(row) is Damage}
    if faults:
        blank = [""] * len(table.columns)
        cells = tuple(blank if isinstance(row, Damage) else row for row in cells)
    columns: list[Sequence[str]] = list(zip(*cells, strict=True))
    if not table.is_text:
        columns = [list(map(cell_text, column)) for column in columns]
    return Block(numbers, columns, faults)
