"""Reads a table of texts whole, for commands that answer with one row per row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from storage.errors import ReelpulseError
from storage.masking import storable
from storage.tables.formats import read_tables
from storage.tables.source import open_source
from storage.tables.table import Cell, Damage, Table, cell_text, column_key, unguarded

# What people call a column, as column keys, the most telling first.
COMMENT_TEXT_NAMES = (
    "评论内容 评论文本 评论正文 评论详情 留言内容 commenttext commentcontent commentbody"
)
DANMAKU_TEXT_NAMES = "弹幕内容 弹幕文本 danmakutext danmakucontent"
LOOSE_TEXT_NAMES = (
    "content 内容 文本 正文 comment 评论 message body review 留言 comments 弹幕 danmaku"
)
_NAMES = {
    "text": f"text {COMMENT_TEXT_NAMES} {DANMAKU_TEXT_NAMES} {LOOSE_TEXT_NAMES} sentence".split(),
    "title": ["title", "videotitle", "标题", "视频标题"],
    "label": ["label", "标签", "情感", "情感标签", "情感倾向"],
}
KNOWN_KEYS = {key for keys in _NAMES.values() for key in keys} | {"id"}


@dataclass
class TextTable:
    """Every row of a file, in order, with its cells as the file has them."""

    path: Path
    columns: list[str]
    rows: list[list[Cell]]
    # Where each row is, as in "line 7".
    places: list[str]

    @property
    def texts(self) -> list[str]:
        return self.column("text")

    def has(self, name: str) -> bool:
        return _position(self.columns, name) is not None

    def column(self, name: str) -> list[str]:
        """One column as text, found whatever its case or spacing. A missing value is ""."""
        position = _position(self.columns, name)
        if position is None:
            raise _missing(self.path, name, self.columns)
        return [cell_text(row[position]) for row in self.rows]


def read_texts(
    path: Path, names: Sequence[str] = ("text",), clean: Callable[[str], str] = storable
) -> TextTable:
    """Read a table that has a text column, or a file of one text a line.

    A workbook's sheets that have a text column follow one another, under all of their columns.
    Any of `names` serves as the text column, and `clean` mends each cell.
    """
    result = TextTable(path, [], [], [])
    seen: list[str] = []
    with open_source(path) as source:
        for table in read_tables(source, KNOWN_KEYS):
            seen += table.columns
            if _position(table.columns, *names) is not None:
                _append(result, table, names, clean)
    if not result.columns:
        if any(seen):
            raise _missing(path, "text", seen)
        result.columns = ["text"]
    return result


def read_labelled(path: Path) -> TextTable:
    """Read a table that may be Reelpulse's own CSV, to which someone has added labels."""
    return read_texts(path, clean=lambda cell: unguarded(storable(cell)))


def _append(
    result: TextTable, table: Table, names: Sequence[str], clean: Callable[[str], str]
) -> None:
    is_first = not result.columns
    if not is_first:
        own_name = table.columns[_position(table.columns, *names) or 0]
        text_name = result.columns[_position(result.columns, *names) or 0]
        table.columns = [text_name if name == own_name else name for name in table.columns]
    added = [name for name in table.columns if name not in result.columns]
    result.columns += map(storable, added)
    for row in result.rows:
        row += [None] * len(added)
    for number, cells in table.rows:
        place = table.place(number)
        if isinstance(cells, Damage):
            raise ReelpulseError(f"{result.path}, {place}: {cells.reason}; correct that row.")
        if not is_first:
            cells = list(map(dict(zip(table.columns, cells, strict=True)).get, result.columns))
        result.rows.append([clean(cell) if isinstance(cell, str) else cell for cell in cells])
        result.places.append(place)


def _position(columns: list[str], *names: str) -> int | None:
    keys = list(map(column_key, columns))
    wanted = (key for name in names for key in _NAMES.get(name, [column_key(name)]))
    return next((keys.index(key) for key in wanted if key in keys), None)


def _missing(path: Path, name: str, columns: list[str]) -> ReelpulseError:
    found = ", ".join(repr(column[:30]) for column in columns[:12])
    return ReelpulseError(f"{path} has no {name} column (it has {found}): name one `{name}`.")
