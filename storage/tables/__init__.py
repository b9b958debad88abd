"""The one table reader: CSV, TSV, JSON, JSON Lines, xlsx, gzip, and one text a line."""

from storage.tables.formats import read_tables
from storage.tables.source import Source, open_source
from storage.tables.table import Cell, Damage, Table, cell_text, column_key, unguarded
from storage.tables.texts import TextTable, read_labelled, read_texts

__all__ = [
    "Cell",
    "Damage",
    "Source",
    "Table",
    "TextTable",
    "cell_text",
    "column_key",
    "open_source",
    "read_labelled",
    "read_tables",
    "read_texts",
    "unguarded",
]
