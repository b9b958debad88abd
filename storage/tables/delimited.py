"""Reads CSV and its relatives, whatever their separator, and files of one text a line."""

import csv
import re
from collections import deque
from collections.abc import Container, Iterator
from functools import partial
from itertools import islice
from typing import Any

from storage.errors import ReelpulseError
from storage.tables.source import Source
from storage.tables.table import (
    HEADER_SEARCH_ROWS,
    Damage,
    Row,
    Table,
    column_names,
    find_header,
    header_fit,
)

MAX_LINE_CHARACTERS = 1_000_000

_SEPARATORS = "\t,;|"
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xls", ".xlsx"}
_NEEDS_QUOTES = re.compile(r'[",\t\r\n]')

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def read_delimited(source: Source, known: Container[str]) -> Table:
    """Without a known header, a file that is not named as a table has one text a line."""
    head = list(islice(_lines(source), HEADER_SEARCH_ROWS)) or [""]
    is_named_table = source.suffix in _TABLE_SUFFIXES
    # A typed table may have full-width commas, but so does nearly every Chinese text.
    separators = _SEPARATORS + ("，" if is_named_table and "，" in head[0] else "")
    separator, index, header = max(
        (_header_with(separator, head, known) for separator in separators),
        key=lambda candidate: header_fit(candidate[2], known),
    )
    known_count, _ = header_fit(header, known)
    has_columns = len(head) > 1 and all("\t" in line.strip() for line in head)
    # Further down a list of texts, one known word is just another text.
    if not (is_named_table or has_columns) and known_count < (2 if index else 1):
        texts = ([line.rstrip("\r\n")] for line in _lines(source))
        return Table(["text"], enumerate(texts, start=1), is_text=True)

    dialect: dict[str, Any] = {
        "delimiter": separator,
        "skipinitialspace": f"{separator} " in head[index],
    }
    may_be_unquoted = separator == "\t" and '"' not in head[index]
    if len(header) == 1 and source.suffix == ".csv":
        may_be_unquoted = False
    if may_be_unquoted and not _uses_quotes(source, index + 1, len(header)):
        dialect["quoting"] = csv.QUOTE_NONE
    records = _records(_lines(source), index + 1, dialect)
    return Table(column_names(header), _fitted(records, len(header)), is_text=True)


def _lines(source: Source) -> Iterator[str]:
    with source.text() as text:
        for line in iter(partial(text.readline, MAX_LINE_CHARACTERS), ""):
            if len(line) == MAX_LINE_CHARACTERS:
                raise ReelpulseError(
                    f"{source.path} has a line of {MAX_LINE_CHARACTERS:,} characters or more, "
                    "the limit: check that it is a table."
                )
            yield line


def _header_with(
    separator: str, head: list[str], known: Container[str]
) -> tuple[str, int, list[str]]:
    rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in head]
    index = find_header(rows, known)
    if index:
        # A text such as "点赞，收藏" looks like a header too, but no table follows it.
        below = csv.reader(head[index + 1 :], delimiter=separator, skipinitialspace=True)
        widths = [len(cells) for cells in below if cells]
        if widths.count(len(rows[index])) * 2 < max(len(widths), 1):
            index = 0
    return separator, index, rows[index]


def _uses_quotes(source: Source, skipped: int, width: int) -> bool:
    """Whether quote marks in tab-separated text enclose fields, or belong to the texts.

    Both kinds of file are common. A writer that quotes does so for every field that needs it.
    """
    taken: list[str] = []
    is_needed = False
    lines = _noting(islice(_lines(source), skipped, None), deque(), taken)
    try:
        for cells in csv.reader(lines, delimiter="\t", strict=True):
            written = "".join(taken)
            if '"' in written:
                if len(taken) > 1 < width and all(line.count("\t") == width - 1 for line in taken):
                    return False
                if any('"' in cell and _quoted(cell) not in written for cell in cells):
                    return False
                is_needed |= written.strip() == '""' or any(map(_NEEDS_QUOTES.search, cells))
            taken.clear()
    except csv.Error:
        return False
    return is_needed


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _noting(lines: Iterator[str], put_back: deque[str], taken: list[str]) -> Iterator[str]:
    """Yield the lines that were put back and then the rest, noting each in `taken`."""
    while put_back:
        taken.append(put_back.popleft())
        yield taken[-1]
    for line in lines:
        taken.append(line)
        yield line


def _records(
    lines: Iterator[str], skipped: int, dialect: dict[str, Any]
) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line's number. A stray quote mark swallows no later line."""
    lines = islice(lines, skipped, None)
    number = skipped + 1
    put_back: deque[str] = deque()
    taken: list[str] = []
    while True:
        try:
            for cells in csv.reader(_noting(lines, put_back, taken), strict=True, **dialect):
                yield number, cells
                number += len(taken)
                taken.clear()
        except csv.Error:
            yield number, taken[0].rstrip("\r\n").split(dialect["delimiter"])
            number += 1
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()
        else:
            return


def _fitted(records: Iterator[tuple[int, list[str]]], width: int) -> Iterator[Row]:
    for number, cells in records:
        count = len(cells)
        if count == width and cells and cells[0].strip():
            yield number, cells
        elif width == 1:
            # With one column nothing needs separating, and an empty line is an empty text.
            yield number, ["\t".join(cells)]
        elif "".join(cells).strip():
            if "".join(cells[width:]).strip() or count * 2 < width:
                yield number, Damage(f"{count} field(s) where the header has {width}")
            else:
                yield number, cells[:width] + [""] * (width - count)
