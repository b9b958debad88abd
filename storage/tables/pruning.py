"""Writes a file of texts again without some of its rows. Values are kept; formatting is not."""

import csv
import gzip
import io
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

import msgspec

from storage.drafts import write_private
from storage.tables.formats import read_tables
from storage.tables.source import open_source
from storage.tables.table import Cell, Damage, Table
from storage.tables.texts import KNOWN_KEYS


class _Kept(NamedTuple):
    table: Table
    rows: list[list[Cell]]


def drop_rows(path: Path, places: Container[str]) -> None:
    """`places` are as `read_texts` gave them."""
    with open_source(path) as source:
        tables = [_kept(table, places) for table in read_tables(source, KNOWN_KEYS)]
    first, suffixes = tables[0], [suffix.lower() for suffix in path.suffixes]
    if first.table.sheet:
        content = _workbook(tables)
    elif first.table.is_text:
        content = _delimited(first, "\t" if ".tsv" in suffixes else ",")
    else:
        items = [dict(zip(first.table.columns, row, strict=True)) for row in first.rows]
        encoder = msgspec.json.Encoder()
        content = encoder.encode(items) if ".json" in suffixes else encoder.encode_lines(items)
    write_private(path, gzip.compress(content) if ".gz" in suffixes else content)
    if first.table.sheet and ".xlsx" not in suffixes:
        path.rename(path.with_name(f"{path.name}.xlsx"))


def _kept(table: Table, places: Container[str]) -> _Kept:
    rows = (cells for number, cells in table.rows if table.place(number) not in places)
    return _Kept(table, [cells for cells in rows if not isinstance(cells, Damage)])


def _delimited(kept: _Kept, separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([kept.table.columns, *kept.rows])
    return text.getvalue().encode("utf-8-sig")


def _workbook(sheets: list[_Kept]) -> bytes:
    from rustpy_xlsxwriter import write_worksheets

    content = io.BytesIO()
    write_worksheets([(str(kept.table.sheet), _records(kept)) for kept in sheets], content)
    return content.getvalue()


def _records(kept: _Kept) -> list[dict[str, Cell]]:
    """Repeated names are told apart by spaces, which readers strip. A header needs one record."""
    columns = kept.table.columns
    names = [name + " " * columns[:place].count(name) for place, name in enumerate(columns)]
    return [dict(zip(names, row, strict=True)) for row in kept.rows] or [dict.fromkeys(names)]
