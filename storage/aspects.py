"""The list of aspects: dbt's seed, or the home's own `aspects.csv` in its place."""

from pathlib import Path

from storage.errors import ReelpulseError
from storage.settings import Settings

ASPECTS_FILE = "aspects.csv"
MAX_WORDS = 10_000
MAX_LENGTH = 30
_COLUMNS = ("aspect", "word")


def own_list(settings: Settings) -> Path:
    return settings.home / ASPECTS_FILE


def read_list(path: Path) -> set[tuple[str, str]]:
    """Each (aspect, word) of a table, however a spreadsheet saved it."""
    from storage.tables import Damage, cell_text, column_key, open_source, read_tables

    entries: set[tuple[str, str]] = set()
    with open_source(path) as source:
        for table in read_tables(source, _COLUMNS):
            keys = list(map(column_key, table.columns))
            if not set(_COLUMNS) <= set(keys):
                raise ReelpulseError(f"{path} lacks a column: begin it with the line aspect,word.")
            for number, cells in table.rows:
                place = f"{path}, {table.unit} {number}"
                if isinstance(cells, Damage):
                    raise ReelpulseError(f"{place}: {cells.reason}; correct that row.")
                aspect, word = (cell_text(cells[keys.index(key)]).split() for key in _COLUMNS)
                if aspect or word:
                    entries.add(_entry(" ".join(aspect), word, place))
                if len(entries) > MAX_WORDS:
                    raise ReelpulseError(f"{path} has over {MAX_WORDS:,} words: shorten it.")
    return entries


def _entry(aspect: str, words: list[str], place: str) -> tuple[str, str]:
    if not aspect or len(words) != 1 or max(len(aspect), len(words[0])) > MAX_LENGTH:
        raise ReelpulseError(
            f"{place} is not an aspect and one word: "
            f"give each word its own row, in at most {MAX_LENGTH} characters."
        )
    return aspect, words[0]
