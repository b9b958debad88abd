"""Rows are converted some thousands at a time, a column at a time, which is what makes it fast."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import Any, NamedTuple, TypeVar

from storage.tables import Damage, Table, cell_text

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
    rows = _data_rows(table)
    blank = [""] * len(table.columns)
    while batch := list(islice(rows, BLOCK_ROWS)):
        numbers, cells = zip(*batch, strict=True)
        faults = {i: Fault(row.reason) for i, row in enumerate(cells) if isinstance(row, Damage)}
        if faults:
            cells = tuple(blank if isinstance(row, Damage) else row for row in cells)
        columns: list[Sequence[str]] = list(zip(*cells, strict=True))
        if not table.is_text:
            columns = [list(map(cell_text, column)) for column in columns]
        yield Block(numbers, columns, faults)


def _data_rows(table: Table) -> Iterator[tuple[int, Any]]:
    """Leaves out empty lines and the headers of appended files, and marks a closing total."""
    if len(table.columns) == 1:
        yield from (row for row in table.rows if row[1] != [""])
        return
    header, held = table.columns[1:], None
    for row in table.rows:
        if isinstance(row[1], Damage) or row[1][1] != header[0] or row[1][1:] != header:
            if held:
                yield held
            held = row
    if held:
        number, cells = held
        is_total = isinstance(cells, list) and cell_text(cells[0]).strip(" :：").lower() in _TOTALS
        yield (number, Damage("a row of totals")) if is_total else held
