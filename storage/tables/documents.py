"""Reads JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from storage.errors import ReelpulseError
from storage.tables.source import MAX_DOCUMENT_BYTES, Source
from storage.tables.table import Damage, Row, Table

MAX_COLUMNS = 2_000

Items = Iterator[tuple[int, Any]]

_SUFFIXES = {".json", ".jsonl", ".ndjson"}
# "[doge]" starts many a comment, so a bracket alone proves nothing.
_OPENING = re.compile(r'(\[\s*)?\{\s*"')
_BETWEEN_VALUES = re.compile(r"[\s,]*")
# Unlike faster decoders, this one takes NaN, raw control characters and half an emoji.
_decoder = json.JSONDecoder(strict=False)


def is_json(source: Source) -> bool:
    return source.suffix in _SUFFIXES or bool(_OPENING.match(source.opening))


def read_items(source: Source) -> tuple[str, Callable[[], Items]]:
    """What the items' numbers count, and a function that yields the items from the start."""
    if _has_an_object_a_line(source):
        return "line", partial(_line_items, source)
    return "item", partial(enumerate, _document_items(source), 1)


def tabulate(source: Source, unit: str, items: Callable[[], Items]) -> Table:
    """A table with a column for every key that any object has. A bare string is a `text`."""
    keys: dict[str, Any] = {}
    for _, item in items():
        if isinstance(fields := _fields(item), dict):
            keys |= fields
        if len(keys) > MAX_COLUMNS:
            raise ReelpulseError(
                f"{source.path} has over {MAX_COLUMNS:,} different keys, the limit: "
                "save it as a list of objects."
            )

    def rows() -> Iterator[Row]:
        for number, item in items():
            fields = _fields(item)
            yield number, list(map(fields.get, keys)) if isinstance(fields, dict) else fields

    return Table(list(keys), rows(), unit)


def unwrapped(item: Any, depth: int = 3) -> list[Any] | None:
    """The longest list of objects inside an envelope such as {"data": {"comments": [...]}}."""
    if isinstance(item, list):
        return item if item and isinstance(item[0], dict) else None
    if not isinstance(item, dict) or not depth:
        return None
    lists = filter(None, (unwrapped(value, depth - 1) for value in item.values()))
    return max(lists, key=len, default=None)


def _fields(item: Any) -> dict[str, Any] | Damage:
    if isinstance(item, dict | Damage):
        return item
    return {"text": item} if isinstance(item, str) else Damage("not a JSON object")


def _has_an_object_a_line(source: Source) -> bool:
    if source.opening.startswith("["):
        return False
    # The first line may be the damaged one. In an indented document no line is a whole object.
    lines = [line for _, line in islice(_filled_lines(source), 3)]
    return len(lines) > 1 and any(
        line[0] == "{" and isinstance(_decoded(line), dict) for line in lines
    )


def _filled_lines(source: Source) -> Iterator[tuple[int, str]]:
    with source.text() as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_DOCUMENT_BYTES), ""), 1):
            if not line.isspace():
                yield number, line


def _line_items(source: Source) -> Items:
    for number, line in _filled_lines(source):
        yield number, _decoded(line)


def _decoded(line: str) -> Any:
    try:
        return _decoder.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
    except (ValueError, RecursionError):
        return Damage("not valid JSON")


def _document_items(source: Source) -> list[Any]:
    """The items of one JSON value, or of several that were appended to one file."""
    source.require_document_size()
    with source.text() as text:
        document = text.read()
    items: list[Any] = []
    position = 0
    while (gap := _BETWEEN_VALUES.match(document, position)) and gap.end() < len(document):
        try:
            value, position = _decoder.raw_decode(document, gap.end())
        except (ValueError, RecursionError) as error:
            raise ReelpulseError(
                f"{source.path} is not valid JSON ({error}): correct it or export it again."
            ) from None
        items += value if isinstance(value, list) else _transposed(value) or [value]
    return items


def _transposed(value: Any) -> list[dict[str, Any]] | None:
    """The rows of {"text": [...], "label": [...]}, or of what pandas writes by default."""
    if not isinstance(value, dict):
        return None
    columns = [
        list(cells.values()) if isinstance(cells, dict) and "0" in cells else cells
        for cells in value.values()
    ]
    if not all(isinstance(cells, list) and len(cells) == len(columns[0]) for cells in columns):
        return None
    if any(isinstance(cell, dict) for cells in columns for cell in cells[:1]):
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
