"""Chooses the reader by what a file holds."""

import re
from collections.abc import Container, Iterator
from functools import partial
from itertools import islice

from storage.errors import ReelpulseError
from storage.tables.delimited import read_delimited
from storage.tables.documents import is_json, read_items, tabulate, unwrapped
from storage.tables.source import Source
from storage.tables.table import Table
from storage.tables.workbooks import is_workbook, read_sheets

# Text that would otherwise pass for one comment a line. Many tools name a web page ".xls".
_OTHER_FORMATS = {
    r"<(!doctype|html|head|meta|table)\b": "a web page: open it in Excel and save it as xlsx",
    r"\[Script Info\]|WEBVTT|1\s+\d\d:\d\d:\d\d,\d+ -->": "subtitles: use the danmaku's XML",
}


def read_tables(source: Source, known: Container[str]) -> Iterator[Table]:
    """The file's tables, to be read in turn. The `known` column keys show where a header is."""
    if is_workbook(source):
        yield from read_sheets(source, known)
    elif is_json(source):
        yield _read_json(source)
    else:
        for opening, problem in _OTHER_FORMATS.items():
            if re.match(opening, source.opening, re.IGNORECASE):
                raise ReelpulseError(f"{source.path} holds {problem}.")
        yield read_delimited(source, known)


def _read_json(source: Source) -> Table:
    unit, items = read_items(source)
    match [item for _, item in islice(items(), 2)]:
        case [dict() as only] if rows := unwrapped(only):
            # One row with a list of its own, such as a text and its mentions, is no envelope.
            if not isinstance(only.get("text"), str):
                return tabulate(source, "item", partial(enumerate, rows, 1))
    return tabulate(source, unit, items)
