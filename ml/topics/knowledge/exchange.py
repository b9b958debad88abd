"""Reads a folder in the exchange format, which docs/topic-knowledge.md describes."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from pathlib import Path

import msgspec

from ml.topics.knowledge.entities import Entity, Kind, reference
from ml.topics.knowledge.files import damaged, numbered_lines
from ml.topics.knowledge.staging import Rows, Stage
from ml.topics.knowledge.wikidata import add_statement
from ml.topics.ordinary import ordinariness
from ml.topics.phrases import Shape, can_be_spotted, phrase_of
from storage.errors import ReelpulseError
from storage.tables import Damage, cell_text, open_source, read_tables

_ENTITIES = "entities.jsonl"
_decode_entity = msgspec.json.Decoder(Entity).decode
# A folder merged from several extracts may hold one thing as an item and again as an article.
# The item claims the article, unless it has a namesake or may be a band called Bread.
_JOIN_NAMESAKES = """
    insert into claims
    select 'enwiki:' || upper(substr(label_en, 1, 1)) || substr(label_en, 2) as page, entity, entity
    from entities where entity glob 'Q[0-9]*'
    group by page
    having count(*) = 1
        and page in (select entity from entities)
        and entity not in (select entity from claims where page glob 'enwiki:*')
        and (label_en not glob '[A-Z]*' or label_en glob '?*[A-Z]*' or not is_ordinary(label_en))
"""


def exchange_files(folder: Path) -> list[Path]:
    """The folder's files of this format, or none if it is not such a folder."""
    if not _matching(folder, _ENTITIES):
        return []
    return [path for pattern in (_ENTITIES, *_TABLES) for path in _matching(folder, pattern)]


def stage_exchange(stage: Stage, folder: Path) -> None:
    for path in _matching(folder, _ENTITIES):
        add = partial(_add_entity, path)
        stage.add_each(path.name, numbered_lines(path), add, on_all_cores=True)
    for pattern, (columns, add_cells) in _TABLES.items():
        for path in _matching(folder, pattern):
            lines = _table_lines(path, columns.split())
            stage.add_each(path.name, lines, partial(_add_table_line, path, add_cells))
    stage.database.create_function("is_ordinary", 1, lambda word: ordinariness(word.lower()) > 0)
    stage.run_once("namesakes", _JOIN_NAMESAKES)


def _matching(folder: Path, pattern: str) -> list[Path]:
    """A file that was unpacked beside its archive counts once."""
    plain = sorted(folder.glob(pattern))
    packed = sorted(folder.glob(f"{pattern}.gz"))
    return plain + [path for path in packed if path.with_suffix("") not in plain]


def _add_entity(path: Path, rows: Rows, numbered: tuple[int, bytes]) -> None:
    number, line = numbered
    try:
        entity = _decode_entity(line)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise damaged(path, f"line {number}: {error}") from None
    if not entity.id:
        raise damaged(path, f"line {number} has an empty id")
    rows.add_entity(entity)


def _add_table_line(
    path: Path, add_cells: Callable[..., None], rows: Rows, numbered: tuple[int, Sequence[str]]
) -> None:
    number, cells = numbered
    try:
        add_cells(rows, *cells)
    except ValueError as error:
        raise damaged(path, f"line {number}: {error}") from None


def _table_lines(path: Path, columns: list[str]) -> Iterator[tuple[int, Sequence[str]]]:
    with open_source(path) as source:
        for table in read_tables(source, {name.replace("_", "") for name in columns}):
            if missing := [name for name in columns if name not in table.columns]:
                raise ReelpulseError(f"{path} has no column {missing[0]}: add it to the header.")
            wanted = itemgetter(*map(table.columns.index, columns))
            for number, cells in table.rows:
                if isinstance(cells, Damage):
                    raise damaged(path, f"line {number}: {cells.reason}")
                yield number, wanted(cells if table.is_text else list(map(cell_text, cells)))


def _count(cell: str) -> int:
    if not (cell.strip().isdecimal() and len(cell) < 16):
        raise ValueError(f"{cell[:30]!r} is not a count")
    return int(cell)


def _add_link(rows: Rows, source: str, target: str) -> None:
    rows.add("links", reference(source), reference(target))


def _add_anchor(rows: Rows, text: str, entity: str, link_count: str) -> None:
    if can_be_spotted(phrase := phrase_of(text)):
        traits = int(Kind.LINK_TEXT), int(Shape.UNKNOWN), _count(link_count)
        rows.add("names", phrase, reference(entity), *traits)


def _add_uses(rows: Rows, text: str, page_count: str, linked_count: str) -> None:
    rows.add("uses", phrase_of(text), _count(linked_count), _count(page_count))


def _add_video_term(
    rows: Rows, name: str, video_count: str, entity: str, title: str, verticals: str
) -> None:
    if not entity and title:
        rows.add_entity(Entity(entity := f"enwiki:{title}", enwiki=title, label_en=name or None))
    if entity := reference(entity):
        rows.add("fame", entity, math.sqrt(_count(video_count)))
        for vertical in filter(None, verticals.split("|")):
            rows.add("parents", entity, f"vertical.{vertical}")


_TABLES: dict[str, tuple[str, Callable[..., None]]] = {
    "links.tsv": ("source target", _add_link),
    "*statements.tsv": ("subject property object", add_statement),
    "anchors.tsv": ("phrase kb_id link_count", _add_anchor),
    "*link_probability.tsv": ("phrase docs_with_phrase docs_with_phrase_linking_entity", _add_uses),
    "*vocabulary.tsv": ("name train_videos kb_id enwiki verticals", _add_video_term),
}
