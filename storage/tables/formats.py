"""Chooses the reader by what a file holds."""

from collections.abc import Container, Iterator
from functools import partial
from itertools import islice

from storage.tables.delimited import read_delimited
from storage.tables.documents import is_json, read_items, tabulate, unwrapped
from storage.tables.source import Source
from storage.tables.table import Table
from storage.tables.workbooks import is_workbook, read_sheets


def read_tables(source: Source, known: Container[str]) -> Iterator[Table]:
    """The file's tables, to be read in turn. The `known` column keys show where a header is."""
    if is_workbook(source):
        yield from read_sheets(source, known)
    elif is_json(source):
        yield _read_json(source)
    else:
        yield read_delimited(source, known)


def _read_json(source: Source) -> Table:
    unit, items = read_items(source)
    match [item for _, item in islice(items(), 2)]:
        case [dict() as only] if rows := unwrapped(only):
            # One row with a list of its own, such as a text and its mentions, is no envelope.
            if not isinstance(only.get("text"), str):
                return tabulate(source, "item", partial(enumerate, rows, 1))
    return tabulate(source, unit, items)
