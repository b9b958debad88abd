"""Reads the sheets of an Excel workbook."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from storage.errors import ReelpulseError
from storage.tables.source import MEGABYTE, Source, require_plausible_packing
from storage.tables.table import HEADER_SEARCH_ROWS, Cell, Table, column_names, find_header

MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_CELLS = 30_000_000

# The row and column of a merged range's first cell, and of its last.
Merge = tuple[tuple[int, int], tuple[int, int]]

_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
# A spreadsheet keeps 15 digits. A longer number stays a float, to show that it was rounded.
_EXACT_BELOW = 1e15
_CELL_ADDRESS = re.compile(rb"""r=["']([A-Za-z]+)(\d{1,10})["']""")


def is_workbook(source: Source) -> bool:
    return source.head(4) in {_ZIP_SIGNATURE, _XLS_SIGNATURE}


def read_sheets(source: Source, known: Container[str]) -> Iterator[Table]:
    """A table for each visible sheet that has cells."""
    try:
        if source.head(4) == _ZIP_SIGNATURE:
            _require_modest_size(source)
        source.require_document_size()
        source.stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(source.stream)
        has_merges = source.suffix != ".ods"  # The library reads none from that format.
        for index, about in enumerate(workbook.sheets_metadata):
            if about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_index(index, load_merged_cells=has_merges)
                merges = sheet.merged_cell_ranges if has_merges else []
                if sheet.start and (table := _read_sheet(sheet, merges, known)):
                    yield table
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ReelpulseError(
            f"{source.path} cannot be read as a workbook ({error}): "
            "save it as xlsx with no password, or unpack it if it is an archive."
        ) from None


def _read_sheet(sheet: CalamineSheet, merges: list[Merge], known: Container[str]) -> Table | None:
    rows = _filled_rows(sheet, merges)
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    if not head:
        return None
    index = find_header([cells for _, cells in head], known)
    return Table(column_names(head[index][1]), chain(head[index + 1 :], rows), "row", sheet.name)


def _filled_rows(sheet: CalamineSheet, merges: list[Merge]) -> Iterator[tuple[int, list[Cell]]]:
    """A cell that is merged downwards, such as a video beside its comments, is in each row."""
    _, first_column = sheet.start or (0, 0)
    starting = defaultdict(list)
    for (top, left), (bottom, _) in merges:
        starting[top].append((left - first_column, bottom))
    carried: dict[int, tuple[int, Cell]] = {}
    for index, cells in enumerate(sheet.iter_rows()):
        if any(cell.strip() if isinstance(cell, str) else True for cell in cells):
            for position, bottom in starting.get(index, ()):
                if 0 <= position < len(cells):
                    carried[position] = bottom, cells[position]
            for position, (bottom, cell) in carried.items():
                if index <= bottom:
                    cells[position] = cell
            yield index + 1, list(map(_plain, cells))


def _plain(cell: Cell) -> Cell:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < _EXACT_BELOW
    return int(cell) if is_whole else cell


def _require_modest_size(source: Source) -> None:
    """A sheet is held as a full grid, so even two cells far apart could exhaust memory."""
    with zipfile.ZipFile(source.stream) as archive:
        members = archive.infolist()
        unpacked_size = sum(member.file_size for member in members)
        packed_size = sum(member.compress_size for member in members)
        require_plausible_packing(source.path, packed_size, unpacked_size)
        if unpacked_size > MAX_UNPACKED_BYTES or any(
            _cells_spanned(archive.open(member)) > MAX_CELLS for member in members
        ):
            raise ReelpulseError(
                f"{source.path} is over the limit of {MAX_UNPACKED_BYTES // MEGABYTE:,} MB "
                f"unpacked or {MAX_CELLS:,} cells a sheet: save it as CSV."
            )


def _cells_spanned(member: IO[bytes]) -> int:
    height = width = 0
    overlap = b""
    with member:
        for block in iter(partial(member.read, MEGABYTE), b""):
            if addresses := _CELL_ADDRESS.findall(overlap + block):
                columns, rows = zip(*addresses, strict=True)
                height = max(height, *map(int, set(rows)))
                width = max(width, *map(_column_number, set(columns)))
            overlap = block[-32:]
    return height * width


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[:8].upper()[::-1]))
